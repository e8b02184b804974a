#pragma once

#include <functional>

#include "lightloom/platforms/scenario/settings.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::explore {

/// Throws BadInput for a scenario that has no load to search over.
void require_steady_traffic(const scenario::Settings& settings);

/// Finds, to within 1%, the highest load that does not saturate the network, starting from the scenario's
/// load. Returns the record of the run at that load with `saturation` added, or the record of a trial that
/// failed.
scenario::Value search_saturation(const scenario::Settings& settings,
                                  const std::function<scenario::Value(const scenario::Settings&)>& simulate);

}  // namespace lightloom::explore

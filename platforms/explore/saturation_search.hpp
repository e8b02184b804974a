#pragma once

#include <functional>

#include "lightloom/platforms/scenario/settings.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::explore {

/// Throws BadInput for a scenario that has no load to search over.
void require_steady_traffic(const scenario::Settings& settings);

/// Finds the highest load that does not saturate the network, to 1%, starting from the scenario's own. Gives
/// the record of the run at that load, with `saturation` added, or that of a run that failed on the way.
scenario::Value search_saturation(const scenario::Settings& settings,
                                  const std::function<scenario::Value(const scenario::Settings&)>& simulate);

}  // namespace lightloom::explore

#pragma once

#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::systems {

/// Finds the largest fabric whose budget closes, with all size keys set to one value and every other setting
/// unchanged. `designed` is the resolved scenario at its original size.
scenario::LargestSize find_largest_size(const scenario::Registry& registry, const scenario::FabricKind& kind,
                                        scenario::Settings settings, const scenario::Value& designed);

}  // namespace lightloom::systems

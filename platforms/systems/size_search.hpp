#pragma once

#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::systems {

/// The largest size of a fabric that closes, with all its size keys at one value and every other setting
/// kept. `designed` is the scenario as resolved at its own size.
scenario::LargestSize find_largest_size(const scenario::Registry& registry, const scenario::FabricKind& kind,
                                        scenario::Settings settings, const scenario::Value& designed);

}  // namespace lightloom::systems

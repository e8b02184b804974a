#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::testbench {

/// The built-in registry, with a stand-in for the emulator so that firmware scenarios can be planned.
scenario::Registry registry_for_planning();

/// A small scenario over the registry's fabrics, workloads and keys, as arguments for the program. Nine in
/// ten are drawn again until they can be planned. The files that it names are written in the scratch folder.
/// The key `wanted` is always drawn, though dropped again if nothing uses it.
std::vector<std::string> draw_scenario(const scenario::Registry& registry, std::uint64_t seed,
                                       std::string_view wanted = "");

}  // namespace lightloom::testbench

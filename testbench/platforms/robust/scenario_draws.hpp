#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::testbench {

struct DrawRange {
  std::uint64_t first;
  std::uint64_t count;
  bool is_representative;  ///< At least as many as usual, so that a test can expect a spread of outcomes.
};

/// The draws to make: LIGHTLOOM_DRAWS of them from LIGHTLOOM_FIRST_DRAW, or else the usual number from 1.
DrawRange draw_range(std::uint64_t usual, std::uint64_t usual_under_sanitizers);

/// The built-in registry, with a stand-in for the emulator so that firmware scenarios can be planned.
scenario::Registry registry_for_planning();

/// A small scenario over the registry's fabrics, workloads and keys, as arguments for the program. Nine in
/// ten are drawn again until they can be planned. The files that it names are written in the scratch folder.
/// The key `wanted` is always drawn, though dropped again if nothing uses it.
std::vector<std::string> draw_scenario(const scenario::Registry& registry, std::uint64_t seed,
                                       std::string_view wanted = "");

}  // namespace lightloom::testbench

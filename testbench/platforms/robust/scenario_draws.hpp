#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::testbench {

struct DrawRange {
  std::uint64_t first;
  std::uint64_t count;
  bool is_representative;  ///< The count is at least the default, so a test can expect a spread of outcomes.
};

/// Returns the seeds to test: LIGHTLOOM_DRAWS seeds starting at LIGHTLOOM_FIRST_DRAW, or by default
/// `default_count` seeds starting at 1.
DrawRange draw_range(std::uint64_t default_count, std::uint64_t sanitizer_count);

/// Returns the built-in registry with a stub for the emulator, so that firmware scenarios can be planned.
scenario::Registry registry_for_planning();

/// Returns the arguments of a small random scenario over the registry's fabrics, workloads and keys, and
/// writes its input files in the scratch folder. Nine in ten scenarios are regenerated until they can be
/// planned. The key `wanted` is always included, unless nothing uses it.
std::vector<std::string> draw_scenario(const scenario::Registry& registry, std::uint64_t seed,
                                       std::string_view wanted = "");

}  // namespace lightloom::testbench

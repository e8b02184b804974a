#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lightloom::planning {

/// Leppanen and Penttonen's condition p phi / k <= C, in closed form for one network. Slackness can hide the
/// latency of a network only if the condition holds.
struct CapacityCondition {
  std::string_view network;
  std::uint64_t side = 0;
  std::uint64_t diameter = 0;  ///< phi: the maximum distance between two processors, in links.
  std::uint64_t links = 0;     ///< C.
  double demand = 0;           ///< p phi / k.

  bool holds() const { return demand <= static_cast<double>(links); }
};

/// Evaluates the condition for the smallest "sparse_torus", "sparse_mesh", "dense_torus" and "dense_mesh" of
/// `dims` dimensions (at least 2) that hold the processors. Each processor makes one access every `interval`
/// steps. Torus links are unidirectional.
std::array<CapacityCondition, 4> capacity_conditions(std::uint64_t processors, std::uint32_t dims,
                                                     std::uint32_t interval);

}  // namespace lightloom::planning

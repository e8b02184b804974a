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
  std::uint64_t diameter = 0;  ///< phi: the most links between two processors.
  std::uint64_t links = 0;     ///< C.
  double demand = 0;           ///< p phi / k.

  bool holds() const { return demand <= static_cast<double>(links); }
};

/// For the smallest "sparse_torus", "sparse_mesh", "dense_torus" and "dense_mesh" of `dims` dimensions, 2 or
/// more, that hold the processors. Each makes an access every `interval` steps. A torus's links go one way.
std::array<CapacityCondition, 4> capacity_conditions(std::uint64_t processors, std::uint32_t dims,
                                                     std::uint32_t interval);

}  // namespace lightloom::planning

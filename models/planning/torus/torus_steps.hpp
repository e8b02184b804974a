#pragma once

#include <cstdint>
#include <vector>

namespace lightloom::planning {

/// How many links a packet takes along each dimension.
using TorusShare = std::vector<std::uint32_t>;

/// Orders the steps of packets that start together, so that no two take one dimension in one slot. Each share
/// adds up to `slots`, and together they take no dimension more than `slots` times. By König's edge-colouring
/// theorem, such an order always exists.
std::vector<std::vector<std::uint8_t>> order_torus_steps(std::vector<TorusShare> shares, std::uint32_t dims,
                                                         std::uint32_t slots);

}  // namespace lightloom::planning

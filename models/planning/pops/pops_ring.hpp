#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

/// An order of the nodes in which member i of each group is followed by a node i + 1 groups on. A ring in
/// this order spreads its hops evenly over the ordered pairs of groups.
std::vector<NodeId> euler_ring(PopsShape shape);

/// "euler-ring": a reduce-scatter round that ring, which uses every coupler or every transmitter in each
/// slot, and then an all-gather.
Plan plan_pops_ring_all_reduce(PopsShape shape, const Collective& all_reduce);
/// The length of that schedule.
std::uint64_t pops_ring_slots(PopsShape shape, std::uint64_t lanes);

}  // namespace lightloom::planning

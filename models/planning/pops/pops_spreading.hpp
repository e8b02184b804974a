#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

/// Sends a lane from `root` to every other node in one slot.
void broadcast_pops_lane(PopsShape shape, Schedule& schedule, Slot slot, NodeId root, Lane lane);
std::uint64_t pops_all_reduce_bound(PopsShape shape, std::uint64_t lanes);

/// "star": the root transmits on all its lasers, so each lane takes one slot.
Plan plan_pops_broadcast(PopsShape shape, const Collective& broadcast);

/// "sum-broadcast": the shortest sum, followed by a broadcast of each lane from its holder. "auto"
/// is that or "euler-ring", whichever is shorter.
Plan plan_pops_all_reduce(PopsShape shape, const Collective& all_reduce);

/// "frame": each pair uses the slot that PopsShape::slot_in_frame gives it.
Plan plan_pops_all_to_all(PopsShape shape, const Collective& all_to_all);

}  // namespace lightloom::planning

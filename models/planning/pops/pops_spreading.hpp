#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

/// "star": the root transmits on all its lasers, so each lane takes one slot.
Plan plan_pops_broadcast(PopsShape shape, const Collective& broadcast);

/// "sum-broadcast": the shortest sum, followed by a broadcast of each lane from its holder.
Plan plan_pops_all_reduce(PopsShape shape, const Collective& all_reduce);

/// "frame": each pair uses the slot that PopsShape::slot_in_frame gives it.
Plan plan_pops_all_to_all(PopsShape shape, const Collective& all_to_all);

}  // namespace lightloom::planning

#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

/// "star": the root lights all its lasers, so a lane takes one slot.
Plan plan_pops_broadcast(PopsShape shape, const Collective& broadcast);

/// "sum-broadcast": the shortest sum, after which each lane's holder broadcasts it.
Plan plan_pops_all_reduce(PopsShape shape, const Collective& all_reduce);

/// "frame": each pair has its slot of PopsShape::slot_in_frame.
Plan plan_pops_all_to_all(PopsShape shape, const Collective& all_to_all);

}  // namespace lightloom::planning

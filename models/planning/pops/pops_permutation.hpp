#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

/// "direct" takes one slot per packet on the busiest coupler, "relayed" takes at most 2 ceil(d/g) slots, and
/// "auto" picks the shorter. Throws BadInput unless the destinations are a permutation.
Plan plan_pops_permutation(PopsShape shape, const Collective& permutation);

}  // namespace lightloom::planning

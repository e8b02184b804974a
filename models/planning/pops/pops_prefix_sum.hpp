#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

/// "chained" passes the sum along each group. "mirrored" spreads a group's work over the couplers to the
/// other groups. Both then add across the groups in ceil(log g) slots, and work for any shape. "auto" picks
/// the shorter.
Plan plan_pops_prefix_sum(PopsShape shape, const Collective& scan);

}  // namespace lightloom::planning

#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

/// "direct" takes a slot for each packet of the busiest coupler, "relayed" at most 2 ceil(d/g), and "auto" is
/// the shorter. Throws BadInput unless the destinations are a permutation.
Plan plan_pops_permutation(PopsShape shape, const Collective& permutation);

}  // namespace lightloom::planning

#pragma once

#include <string>
#include <vector>

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

std::vector<std::string> pops_sum_algorithms();

/// Plans the named sum, or for "auto" the shortest that fits. The schedule is not yet finished, so that more
/// can follow it. Throws BadInput if the algorithm does not fit.
Plan plan_pops_sum(PopsShape shape, const Collective& sum);

}  // namespace lightloom::planning

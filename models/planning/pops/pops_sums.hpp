#pragma once

#include <string>
#include <vector>

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

std::vector<std::string> pops_sum_algorithms();

/// Plans the named sum, or the shortest applicable one for "auto". Schedule::finish is not called, so more
/// steps can be added. Throws BadInput if the algorithm does not apply.
Plan plan_pops_sum(PopsShape shape, const Collective& sum);

}  // namespace lightloom::planning

#pragma once

#include <vector>

#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::explore {

/// Runs the plans in one simulation, and gives each the result that it would have alone. Call this at most
/// once per process, because SystemC elaborates only once.
std::vector<scenario::Result> run_together(std::vector<systems::RunPlan> plans);

}  // namespace lightloom::explore

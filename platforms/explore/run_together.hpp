#pragma once

#include <vector>

#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::explore {

/// Runs the plans in one simulation, and gives each the result that it would have alone. SystemC elaborates
/// once, so a process can call this once.
std::vector<scenario::Result> run_together(std::vector<systems::RunPlan> plans);

}  // namespace lightloom::explore

#pragma once

#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::systems {

/// Adds the figures that every run has, from the counters of its hardware.
void add_run_figures(const RunPlan& plan, const core::Context& context, scenario::Result& result);

}  // namespace lightloom::systems

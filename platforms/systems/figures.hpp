#pragma once

#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::systems {

/// Creates a result with its scenario and fabric fields set.
scenario::Result start_result(scenario::Result::Kind kind, const scenario::Value& resolved,
                              const scenario::FabricDesign& fabric);
/// The figures that every run has, from the counters of its hardware.
scenario::Result run_figures(const RunPlan& plan, const core::Context& context);

}  // namespace lightloom::systems

#pragma once

#include <filesystem>
#include <memory>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/workload.hpp"

namespace lightloom::workloads {

/// `time_scale_key` multiplies the durations of the trace's compute nodes.
std::unique_ptr<scenario::Workload> plan_chakra_run(scenario::Scenario& scenario,
                                                    const scenario::FabricDesign& fabric,
                                                    const std::filesystem::path& input,
                                                    const scenario::Key& time_scale_key);

}  // namespace lightloom::workloads

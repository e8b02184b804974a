#pragma once

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::workloads {

/// Adds the workload of each file NAME_workload.cpp. The build writes this function.
void add_workloads(scenario::Registry& all);

}  // namespace lightloom::workloads

#pragma once

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

/// Lightloom's own fabrics, workloads and keys.
scenario::Registry built_in_registry();

/// Adds the fabric of each file NAME_fabric.cpp. The build writes this function.
void add_fabrics(scenario::Registry& all);

}  // namespace lightloom::systems

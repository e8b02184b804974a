#pragma once

#include <optional>
#include <vector>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

struct FailurePlan {
  std::vector<core::FailureEvent> events;
  core::Time detection = 0;
};

scenario::KeyGroup fault_keys();

/// Empty if the scenario has no `faults.script`. A fixed schedule has no routing, and so no detection delay.
std::optional<FailurePlan> read_failures(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                                         bool has_routing);

/// Whether `faults.unreachable` is `drop`.
bool read_drops_unreachable(scenario::Scenario& scenario);

}  // namespace lightloom::systems

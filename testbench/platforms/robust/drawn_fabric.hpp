#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/testbench/platforms/robust/value_draws.hpp"
#include "lightloom/testbench/support/confined.hpp"

namespace lightloom::testbench {

/// Values by key. The value "-" removes a key.
using Assignments = std::map<std::string, std::string>;

Assignments with(Assignments settings, const Assignments& changes);
std::vector<std::string> as_arguments(const Assignments& settings);

/// The fabric of a random scenario, without its workload and injected faults.
struct DrawnFabric {
  Assignments settings;
  std::string kind;
  core::NodeId nodes = 0;
  double line_rate_gbps = 0;
  bool is_optical = false;
  ValueDraws draw;  ///< Makes the test's remaining random choices.
};

/// Calls `check` with each random fabric that can be planned, and expects most calls to return true. `check`
/// returns false if its property does not apply to the fabric.
void for_drawn_fabrics(std::uint64_t default_count, std::uint64_t sanitizer_count,
                       const std::function<bool(DrawnFabric&)>& check);

/// Runs `lightloom run --json`. Returns nothing if the scenario is refused.
std::optional<ConfinedOutcome> run_drawn(const Assignments& settings);

}  // namespace lightloom::testbench

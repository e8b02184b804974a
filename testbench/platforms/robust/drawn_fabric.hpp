#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/testbench/platforms/robust/value_draws.hpp"
#include "lightloom/testbench/support/confined.hpp"

namespace lightloom::testbench {

/// Values by key. The word "-" takes a key away.
using Assignments = std::map<std::string, std::string>;

Assignments with(Assignments settings, const Assignments& changes);
std::vector<std::string> as_arguments(const Assignments& settings);

/// The fabric of a drawn scenario, without its workload and its failures.
struct DrawnFabric {
  Assignments settings;
  std::string kind;
  core::NodeId nodes = 0;
  double line_rate_gbps = 0;
  bool is_optical = false;
  ValueDraws draw;  ///< For the rest of the test's choices.
};

/// Calls `check` with each fabric that can be planned, and expects most of the calls to return true: a
/// property returns false where it does not apply.
void for_drawn_fabrics(std::uint64_t usual, std::uint64_t usual_under_sanitizers,
                       const std::function<bool(DrawnFabric&)>& check);

/// `lightloom run --json`. Empty if the scenario is refused.
std::optional<Ending> run_drawn(const Assignments& settings);

}  // namespace lightloom::testbench

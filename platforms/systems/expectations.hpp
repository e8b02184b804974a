#pragma once

#include <string>
#include <vector>

#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

/// One line of a scenario's [expect] table: a bound on a field of the result.
struct Expectation {
  std::string key;
  std::string field;
  double bound = 0;
  LIGHTLOOM_RENAMED_MEMBER(bool, is_minimum, is_least, false);

  void check(scenario::Result& result) const;
};

scenario::KeyGroup expect_keys();
/// Reads the expectations that apply to the fabric.
std::vector<Expectation> read_expectations(scenario::Scenario& scenario,
                                           const scenario::FabricDesign& fabric);

}  // namespace lightloom::systems

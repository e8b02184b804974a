#pragma once

#include <string>
#include <vector>

#include "lightloom/platforms/scenario/fabric_design.hpp"

namespace lightloom::systems {

/// One reason why an optical path does not close.
struct PathFailure {
  std::string problem;
  std::string remedy;
};

std::vector<PathFailure> path_failures(const scenario::FabricDesign& fabric);

/// Adds a warning for each assumption of the budget that is unrealistic for this fabric.
void warn_about_budget(const scenario::FabricDesign& fabric, scenario::Result& result);

/// Warns if a fibre is longer than `optics.reach_m`.
void warn_about_reach(std::optional<double> reach_m, double fibre_m, scenario::Result& result);

}  // namespace lightloom::systems

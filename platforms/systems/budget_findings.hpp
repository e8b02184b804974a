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

/// Warns of the assumptions that an optical fabric's budget strains.
void warn_about_budget(const scenario::FabricDesign& fabric, scenario::Result& result);

}  // namespace lightloom::systems

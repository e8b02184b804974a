#pragma once

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

/// Computes the result of `lightloom budget`: whether a scenario's optical paths close. Settings that only a
/// run uses are listed as `ignored`. Throws BadInput for bad input.
scenario::Result budget_of(const scenario::Registry& registry, const scenario::Settings& settings);

/// Adds a fabric-specific way to close the budget. Call it from FabricDesign::describe.
void add_remedy(const std::string& remedy, scenario::Result& result);

}  // namespace lightloom::systems

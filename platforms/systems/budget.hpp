#pragma once

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

/// What `lightloom budget` prints: whether a scenario's optical paths close, found without simulating. The
/// settings that only a run uses are listed as `ignored`. Throws BadInput for bad input.
scenario::Result budget_of(const scenario::Registry& registry, const scenario::Settings& settings);

/// For FabricDesign::describe: a way to close the budget that only this fabric has.
void add_remedy(const std::string& remedy, scenario::Result& result);

}  // namespace lightloom::systems

#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

/// Sums that keep many lanes in flight at once. Each fills in a plan's schedule and holders.
namespace lightloom::planning {

/// Starts a lane in every slot and ends it log n slots later. d = g, a power of two. docs/pops.md has the
/// proof.
void plan_cyclic_sum(PopsShape shape, const Collective& sum, Plan& plan);

/// For any shape: in each slot, oldest lane first, joins pairs of nodes that still hold it over free
/// couplers.
void plan_greedy_sum(PopsShape shape, const Collective& sum, Plan& plan);

}  // namespace lightloom::planning

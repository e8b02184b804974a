#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

/// Sums that keep many lanes in flight at once. Each fills in a plan's schedule and holders.
namespace lightloom::planning {

/// Starts one lane per slot, and finishes each log n slots later. Requires d = g, a power of two. The proof
/// is in docs/datasheets/pops.md.
void plan_cyclic_sum(PopsShape shape, const Collective& sum, Plan& plan);

/// Works for any shape. In each slot, it takes the lanes oldest first and joins pairs of nodes that still
/// hold a partial sum, using the free couplers.
void plan_greedy_sum(PopsShape shape, const Collective& sum, Plan& plan);

}  // namespace lightloom::planning

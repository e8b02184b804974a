#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

/// The sums that fold a square of nodes onto one of its quadrants in two slots, after Latt, Kaneko and
/// Shinoda. g is a power of two. Each fills in a plan's schedule and holders.
namespace lightloom::planning {

/// Sums one lane at a time onto node 0. Requires that g divides d. With d = g this is "transpose".
void plan_large_group_sum(PopsShape shape, const Collective& sum, Plan& plan);

/// Sums two lanes at a time, on opposite quadrants. Requires d = g.
void plan_paired_sum(PopsShape shape, const Collective& sum, Plan& plan);

/// Sums two items per node at a time as in `plan_paired_sum`, then joins the two totals in one more slot.
/// Requires d = g.
void plan_batched_sum(PopsShape shape, const Collective& sum, Plan& plan);

}  // namespace lightloom::planning

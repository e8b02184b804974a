#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

/// The sums that fold a square of nodes onto one of its quadrants in two slots, after Latt, Kaneko and
/// Shinoda. g is a power of two. Each fills in a plan's schedule and holders.
namespace lightloom::planning {

/// One lane after another, each ending on node 0. g divides d; with d = g this is `transpose`.
void plan_large_group_sum(PopsShape shape, const Collective& sum, Plan& plan);

/// Two lanes at a time, on opposite quadrants. d = g.
void plan_paired_sum(PopsShape shape, const Collective& sum, Plan& plan);

/// Two items a node at a time, as a pair, and one more slot to join the two totals. d = g.
void plan_batched_sum(PopsShape shape, const Collective& sum, Plan& plan);

}  // namespace lightloom::planning

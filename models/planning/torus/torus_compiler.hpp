#pragma once

#include "lightloom/models/planning/schedule_compiler.hpp"
#include "lightloom/models/planning/torus/torus_cyclic_schedule.hpp"

namespace lightloom::planning {

/// The nodes' tables, and the router table that they depend on.
struct TorusPlan {
  Plan plan;
  TorusRouterTable table;
};

/// A node's channel k is its link along dimension k. The row that a node sends to itself is not copied.
/// Throws BadInput if the algorithm does not fit the shape, or the tables would be too large.
TorusPlan compile_torus_all_to_all(TorusShape shape, const Collective& collective);

}  // namespace lightloom::planning

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/models/planning/schedule.hpp"
#include "lightloom/models/planning/torus/torus_router_table.hpp"

namespace lightloom::planning {

/// A packet that every processor sends in the same slot, each to the processor `offset` after itself.
struct TorusRoute {
  NodeId offset = 0;
  std::uint32_t frame = 0;  ///< Which of the packets for that processor it is.
  Slot slot = 0;
  std::vector<std::uint8_t> steps;  ///< The dimension of each link.

  Slot last_slot() const { return slot + static_cast<Slot>(steps.size()) - 1; }
};

/// What the processors send, and the router states that take it there.
struct TorusCyclicSchedule {
  std::string algorithm;
  std::vector<TorusRoute> routes;
  TorusRouterTable table;
};

/// The names besides "auto". Only two dimensions can take "two-state".
std::vector<std::string> torus_algorithms();

/// Takes `frames` packets from each processor to each other, once. This and `plan_torus_cycle` throw
/// std::invalid_argument if the algorithm does not fit the shape.
TorusCyclicSchedule plan_torus_exchange(TorusShape shape, const std::string& algorithm, std::uint32_t frames);

/// Has a route to each other processor, and repeats with the table's period. One period's packets may still
/// be under way in the next.
TorusCyclicSchedule plan_torus_cycle(TorusShape shape, const std::string& algorithm);

/// The slots that any such exchange needs, for the links' capacity and for its longest path.
Slot torus_exchange_bound(TorusShape shape, std::uint32_t frames);

}  // namespace lightloom::planning

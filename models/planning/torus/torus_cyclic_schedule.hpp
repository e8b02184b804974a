#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/models/planning/schedule.hpp"
#include "lightloom/models/planning/torus/torus_router_table.hpp"

namespace lightloom::planning {

/// A packet that every processor sends in the same slot, each to the processor at `offset` from itself.
struct TorusRoute {
  NodeId offset = 0;
  std::uint32_t frame = 0;  ///< The packet's index among those for the same destination.
  Slot slot = 0;
  std::vector<std::uint8_t> steps;  ///< The dimension of each link.

  Slot last_slot() const { return slot + static_cast<Slot>(steps.size()) - 1; }
};

/// The packets that the processors send, and the router states that deliver them.
struct TorusCyclicSchedule {
  std::string algorithm;
  std::vector<TorusRoute> routes;
  TorusRouterTable table;
};

/// The algorithm names other than "auto". "two-state" requires two dimensions.
std::vector<std::string> torus_algorithms();

/// Schedules one exchange of `frames` packets from each processor to every other. This function and
/// `plan_torus_cycle` throw BadInput if the algorithm does not fit the shape.
TorusCyclicSchedule plan_torus_exchange(TorusShape shape, const std::string& algorithm, std::uint32_t frames);

/// Schedules one route to every other processor, repeating with the table's period. Packets from one period
/// may still be in flight in the next.
TorusCyclicSchedule plan_torus_cycle(TorusShape shape, const std::string& algorithm);

/// A lower bound on the slots of an exchange, from the links' capacity and the longest path.
Slot torus_exchange_bound(TorusShape shape, std::uint32_t frames);

}  // namespace lightloom::planning

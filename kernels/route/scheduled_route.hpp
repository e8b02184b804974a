#pragma once

#include <cstdint>

#include "lightloom/kernels/comm/table_runner.hpp"

namespace lightloom::route {

/// The cells that a node sends to itself. They are copied locally and are not in the schedule.
struct OwnCopy {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t cells = 0;
};

struct ScheduledRouteJob {
  comm::Table table;
  OwnCopy own;
};

/// Moves cells between nodes as the table directs: a broadcast, a permutation or an all-to-all.
rt::Routine scheduled_route(rt::Task& task);

}  // namespace lightloom::route

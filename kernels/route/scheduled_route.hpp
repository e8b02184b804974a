#pragma once

#include <cstdint>

#include "lightloom/kernels/comm/table_runner.hpp"

namespace lightloom::route {

/// The cells that a node sends to itself, which no schedule carries.
struct OwnCopy {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t cells = 0;
};

struct ScheduledRouteJob {
  comm::Table table;
  OwnCopy own;
};

/// Moves the table's cells between nodes: a broadcast, a permutation or an all-to-all, as the table has it.
rt::Routine scheduled_route(rt::Task& task);

}  // namespace lightloom::route

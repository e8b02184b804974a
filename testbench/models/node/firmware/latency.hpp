#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// Cycles from a cause to the first statement of the task that it releases. "Busy" means that a less urgent
/// task is running, and "idle" that the core is asleep.
struct LatencyLog {
  std::uint32_t nic_busy;
  std::uint32_t user_line_busy;
  std::uint32_t user_handler_busy;
  std::uint32_t timer_busy;
  std::uint32_t timer_idle;
  std::uint32_t periodic_timer_busy;
  std::uint32_t passing_timer_busy;  ///< A periodic timer whose next expiry is after another timer's.
  std::uint32_t event_from_task;
  std::uint32_t nic_idle_at;  ///< The cycle of the first statement. Only the host knows when the line rose.
};

rt::Routine measure_latencies(rt::Task& task);

}  // namespace lightloom::testbench

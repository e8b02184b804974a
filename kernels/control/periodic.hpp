#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/sum/partial_sums.hpp"

namespace lightloom::control {

/// One periodic task: its parameters, and then what the node measured. Times are in cycles.
struct PeriodicTask {
  std::array<char, 24> name{};
  std::uint32_t priority = 0;  ///< Added to rt::kernel_priority.
  std::uint32_t period = 0;
  std::uint32_t deadline = 0;
  std::uint32_t work = 0;
  std::uint32_t locked_work = 0;  ///< The part of `work` that holds the shared lock.
  std::uint32_t jobs = 0;

  std::uint32_t completed_jobs = 0;
  std::uint32_t missed_deadlines = 0;
  hal::Cycles best_response = hal::never;
  hal::Cycles worst_response = 0;
};

struct PeriodicJob {
  static constexpr std::uint32_t max_tasks = 8;
  /// Bulk transfers have a stream of their own, so that the control loop's messages do not wait behind them.
  static constexpr std::uint8_t bulk_stream = 1;

  sum::PortableJob sum;            ///< Its items are this node's sensor words.
  hal::Array<PeriodicTask> tasks;  ///< The first is the control loop.
  hal::Array<fixed::Wide> totals;  ///< One row of fabric-wide sums per period.
  /// A bulk message's first word is its sequence number, with `last_message` set in the final one.
  hal::Array<std::uint32_t> bulk_out;
  hal::Array<std::uint32_t> bulk_in;
  static constexpr std::uint32_t last_message = 1U << 31;
  hal::Cycles first_release = 0;
  std::uint32_t sensor_seed = 0;

  std::uint32_t bulk_messages = 0;  ///< Received in order.
  std::uint32_t errors = 0;         ///< Bulk messages out of order, and overlaps of critical sections.
};

/// A 16-bit reading, which stands in for a sensor.
constexpr std::int32_t sensor_word(std::uint32_t seed, std::uint32_t period, std::uint32_t word) {
  return static_cast<std::int32_t>((seed + period * 0x9e37'79b9U + word * 0x85eb'ca6bU) >> 16) - 0x8000;
}

/// Runs the job's periodic tasks, and bulk transfers round a ring of all nodes until those tasks have ended.
rt::Routine periodic(rt::Task& task);

}  // namespace lightloom::control

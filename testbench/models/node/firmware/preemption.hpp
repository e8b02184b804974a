#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// The log that the preemption firmware writes at the start of its node's memory.
struct PreemptionLog {
  static constexpr std::uint32_t middle_due = 5'000;
  static constexpr std::uint32_t high_due = 9'000;
  static constexpr std::uint32_t high_period = 1'009;
  static constexpr std::uint32_t high_jobs = 3;
  static constexpr std::uint32_t low_steps = 4'000;
  static constexpr std::uint32_t middle_steps = 2'000;

  /// L, M or H marks the start of the low, middle or high task's work, and l, m or h marks its end.
  std::array<char, 16> marks;
  std::array<std::uint32_t, 16> cycles;
  std::uint32_t count;
  std::uint32_t low_result;
  std::uint32_t middle_result;
};

/// A computation that keeps its state in registers and flags, and never yields.
constexpr std::uint32_t churn(std::uint32_t steps) {
  std::uint32_t state = steps;
  for (std::uint32_t step = 0; step < steps; ++step)
    state = (state & 1) != 0 ? 3 * state + step : state / 2 + 7;
  return state;
}

rt::Routine low(rt::Task& task);

}  // namespace lightloom::testbench

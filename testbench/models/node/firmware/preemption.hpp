#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// What the preemption firmware leaves at the start of its node's memory.
struct PreemptionLog {
  static constexpr std::uint32_t middle_due = 5'000;
  static constexpr std::uint32_t high_due = 9'000;
  static constexpr std::uint32_t high_period = 1'009;
  static constexpr std::uint32_t high_jobs = 3;
  static constexpr std::uint32_t low_steps = 4'000;
  static constexpr std::uint32_t middle_steps = 2'000;

  /// A capital begins the work of the low, middle or high task, and a small letter ends it.
  std::array<char, 16> marks;
  std::array<std::uint32_t, 16> cycles;
  std::uint32_t count;
  std::uint32_t low_result;
  std::uint32_t middle_result;
};

/// Work that keeps its state in registers and flags, and never awaits.
constexpr std::uint32_t churn(std::uint32_t steps) {
  std::uint32_t state = steps;
  for (std::uint32_t step = 0; step < steps; ++step)
    state = (state & 1) != 0 ? 3 * state + step : state / 2 + 7;
  return state;
}

rt::Routine low(rt::Task& task);

}  // namespace lightloom::testbench

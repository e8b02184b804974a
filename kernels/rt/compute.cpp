#include "lightloom/kernels/rt/compute.hpp"

#include <algorithm>

namespace lightloom::rt {
namespace {

/// Returns the cycles that `turns` of the loop took, plus a constant.
[[gnu::noinline]] std::uint32_t timed_loop(Port& port, std::uint32_t turns) {
  const Cycles began = port.now();
  do {
    asm volatile("" : "+r"(turns));  // keeps the compiler from unrolling the loop for a known count
  } while (--turns > 0);
  return static_cast<std::uint32_t>(port.now() - began);
}

}  // namespace

// The loop is timed first, because the cost of a turn depends on the refill and the flash's wait states.
void spin(Port& port, std::uint32_t cycles) {
  constexpr std::uint32_t trial_turns = 4;
  port.mask_interrupts();
  const Cycles began = port.now();
  const std::uint32_t overhead = timed_loop(port, 2);
  const std::uint32_t trial = std::max(timed_loop(port, 2 + trial_turns), overhead + trial_turns) - overhead;
  // The rest of this function costs about as much as the trials.
  const auto spent = static_cast<std::uint32_t>(2 * (port.now() - began));
  port.unmask_interrupts();
  if (cycles > spent) timed_loop(port, (cycles - spent) / trial * trial_turns + 1);
}

}  // namespace lightloom::rt

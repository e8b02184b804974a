#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::rt {

/// Executes a loop for about `cycles` of the processor's own time. It takes at least 150 cycles.
void spin(Port& port, std::uint32_t cycles);

/// Keeps the processor busy for `cycles`, as a stand-in for work that is not written yet. Unlike a charge,
/// this also takes time on a real processor.
inline Spend compute(Task& task, std::uint32_t cycles) {
  if (!hal::charges_cycles && cycles > 0) spin(task.port(), cycles);
  return spend(task, cycles);
}

}  // namespace lightloom::rt

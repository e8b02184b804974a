#pragma once

#include <cstdint>

namespace lightloom::hal {

using Cycles = std::uint64_t;

/// What a Cortex-M3 pays to fetch instructions. The defaults are those that `cortex_m3_costs` is fitted at.
struct FetchTiming {
  std::uint32_t refill_cycles = 2;  ///< The pipeline refill after a taken branch: 1 to 3.
  std::uint32_t flash_wait_states = 0;
};

/// What native code charges for its work, in processor cycles.
struct CostTable {
  std::uint32_t interrupt = 0;    ///< Entry, the executive's handler, and return.
  std::uint32_t task_switch = 0;  ///< Choosing a task and resuming it.
  std::uint32_t call = 0;         ///< A driver call.
  std::uint32_t register_access = 0;
  std::uint32_t add = 0;  ///< Loading a word and adding it to a wide sum.
  std::uint32_t multiply = 0;
  std::uint32_t compare = 0;
  std::uint32_t move = 0;
  std::uint32_t step = 0;     ///< Decoding a step of a schedule table.
  std::uint32_t job = 0;      ///< Releasing and ending the job of one slot.
  std::uint32_t routine = 0;  ///< Allocating a coroutine's frame, entering, returning and freeing.
  std::uint32_t loop = 0;     ///< Setting up a pass over a range of data.
  std::uint32_t reset = 0;    ///< From reset to the first task, and from its end to the exit.
  std::uint32_t service = 0;  ///< A call of the executive: a lock, a queue, an event or a timer.
  std::uint32_t retry = 0;    ///< Checking again whether a blocked task can continue.
  std::uint32_t timeout = 0;  ///< Starting and cancelling a timeout.
};

/// Fitted to the firmware's instruction counts, and checked by testbench/models/node/calibration_test.cpp.
extern const CostTable cortex_m3_costs;

/// The host in the optical highway paper: one cycle per operation.
extern const CostTable pc_costs;

}  // namespace lightloom::hal

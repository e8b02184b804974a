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
  std::uint32_t interrupt = 0;    ///< Waking an idle processor, and the executive's handler.
  std::uint32_t task_switch = 0;  ///< Choosing a task and resuming it.
  std::uint32_t call = 0;         ///< A driver call.
  std::uint32_t register_access = 0;
  std::uint32_t add = 0;       ///< Loading a word and adding it to a wide sum.
  std::uint32_t multiply = 0;  ///< A rounded product of two 32-bit words.
  std::uint32_t compare = 0;
  std::uint32_t move = 0;
  std::uint32_t step = 0;        ///< Decoding a step of a schedule table.
  std::uint32_t job = 0;         ///< Releasing and ending the job of one slot.
  std::uint32_t routine = 0;     ///< Allocating a coroutine's frame, entering, returning and freeing.
  std::uint32_t loop = 0;        ///< Setting up a pass over a range of data.
  std::uint32_t reset = 0;       ///< From reset to the first task, and from its end to the exit.
  std::uint32_t service = 0;     ///< A call of the executive: a lock, a queue, an event or a timer.
  std::uint32_t suspend = 0;     ///< Blocking a task, or ending its job.
  std::uint32_t retry = 0;       ///< Checking again whether a blocked task can continue.
  std::uint32_t preemption = 0;  ///< What an interrupt costs more if a task is running.
  std::uint32_t timeout = 0;     ///< Starting and cancelling a timeout.

  // One turn of a loop over two arrays, with its loads and its branch.
  std::uint32_t multiply_accumulate = 0;       ///< `sum += a[i] * b[i]`, with a 32-bit sum.
  std::uint32_t wide_multiply_accumulate = 0;  ///< The same with a 64-bit product and sum.
  std::uint32_t rounded_product = 0;           ///< fixed::Accumulator::add_product, in 8 or 16 bits.
  std::uint32_t wide_rounded_product = 0;      ///< The same in a 32-bit format.
  std::uint32_t divide = 0;                    ///< One 32-bit division, alone.

  /// One turn of a loop that calls `fixed::Accumulator<Number>::add_product`.
  template <class Number>
  constexpr std::uint32_t add_product() const {
    return Number::format.bits > 16 ? wide_rounded_product : rounded_product;
  }
};

/// Fitted to the firmware's cycles, and checked by testbench/models/node/calibration_test.cpp.
extern const CostTable cortex_m3_costs;

/// The slot task of release 0.1.0's executive. It sizes the slot for any image without the current executive.
extern const CostTable first_executive_costs;

/// Scales a Cortex-M3's table to another refill or number of wait states.
CostTable scaled(const CostTable& costs, FetchTiming fetch);

/// The host in the optical highway paper: one cycle per operation.
extern const CostTable pc_costs;

}  // namespace lightloom::hal

#pragma once

#include <cstdint>

namespace lightloom::hal {

using Cycles = std::uint64_t;

/// What native code charges for its work, in processor cycles.
struct CostTable {
  std::uint32_t interrupt = 0;    ///< Entry, the executive's handler, and return.
  std::uint32_t task_switch = 0;  ///< Choosing a task and resuming it.
  std::uint32_t call = 0;         ///< Entering a driver routine, or decoding a step of a table.
  std::uint32_t register_access = 0;
  std::uint32_t add = 0;  ///< Loading a word and adding it to a wide sum.
  std::uint32_t multiply = 0;
  std::uint32_t compare = 0;
  std::uint32_t move = 0;
};

inline constexpr CostTable cortex_m3_costs{.interrupt = 60,
                                           .task_switch = 40,
                                           .call = 12,
                                           .register_access = 6,
                                           .add = 8,
                                           .multiply = 8,
                                           .compare = 5,
                                           .move = 4};

/// The host of the optical highway's paper: one cycle an operation.
inline constexpr CostTable pc_costs{.interrupt = 1,
                                    .task_switch = 1,
                                    .call = 1,
                                    .register_access = 1,
                                    .add = 1,
                                    .multiply = 1,
                                    .compare = 1,
                                    .move = 1};

}  // namespace lightloom::hal

#pragma once

#include <cstdint>
#include <span>

#include "lightloom/kernels/hal/slot_table.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::comm {

/// A node's part in a fixed schedule.
struct Table {
  hal::Array<hal::Step> steps;
  hal::Array<fixed::Wide> cells;
  std::uint32_t word_bytes = 8;  ///< Bytes transmitted per cell.
};

/// Stores in each step's `reserved` byte what `run_table` would otherwise work out in every slot. Call it
/// when the table is loaded into a node, and again if it changes. Otherwise `run_table` does, before its
/// first slot.
void predecode(std::span<hal::Step> steps);

/// Tells the slot clock that this node is ready, and runs the table: one job per slot that has steps, with
/// its deadline at the start of the slot's transmission. A NIC with an offload engine runs the table itself.
rt::Routine run_table(rt::Task& task, Table table);

/// The most cycles from the interrupt of one of `run_table`'s slots until the processor is idle again, with
/// no interference from other tasks.
hal::Cycles worst_response(std::span<const hal::Step> steps, const hal::CostTable& costs);

}  // namespace lightloom::comm

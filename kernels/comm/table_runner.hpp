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
  std::uint32_t word_bytes = 8;  ///< The bytes of a cell that go on the wire.
};

/// Tells the slot clock that this node is ready, and runs the table against it: one job for each slot that
/// has steps, due when the slot's light leaves. An interface that can offload runs the table itself.
rt::Routine run_table(rt::Task& task, Table table);

/// The longest response of those jobs by the cost table, with no other task in the way.
hal::Cycles worst_response(std::span<const hal::Step> steps, const hal::CostTable& costs);

}  // namespace lightloom::comm

#pragma once

#include <cstdint>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/kernels/fixed/format.hpp"

namespace lightloom::sum {

/// A row holds one item's words for every problem.
struct ScheduledSumJob {
  comm::Table table;
  hal::Array<std::int32_t> items;      ///< This node's rows.
  hal::Array<fixed::Narrowed> totals;  ///< One row, valid only where the schedule ends at this node.
  fixed::Format format;
  /// Row r is added to row r mod `cell_rows` of the cells. With 1, all rows are added before any send.
  std::uint32_t cell_rows = 1;
};

/// Widens the items into the table's cells, runs the table, and saturates the first row of cells.
rt::Routine scheduled_sum(rt::Task& task);

}  // namespace lightloom::sum

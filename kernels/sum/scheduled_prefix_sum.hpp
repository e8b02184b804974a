#pragma once

#include <cstdint>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/kernels/fixed/format.hpp"

namespace lightloom::sum {

struct ScheduledPrefixSumJob {
  comm::Table table;
  hal::Array<std::int32_t> items;        ///< This node's rows.
  hal::Array<fixed::Narrowed> prefixes;  ///< A row for each of them.
  fixed::Format format;
  std::uint32_t row_words = 1;
};

/// Adds the node's items into the first row of cells, and runs a table that adds those of all earlier nodes.
rt::Routine scheduled_prefix_sum(rt::Task& task);

}  // namespace lightloom::sum

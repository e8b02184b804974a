#pragma once

#include <cstdint>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/kernels/fixed/format.hpp"

namespace lightloom::sum {

struct ScheduledPrefixSumJob {
  comm::Table table;
  hal::Array<std::int32_t> items;        ///< This node's rows.
  hal::Array<fixed::Narrowed> prefixes;  ///< One row per row of `items`.
  fixed::Format format;
  std::uint32_t row_words = 1;
};

/// Sums the node's items into the first row of cells, then runs a table that adds earlier nodes' sums.
rt::Routine scheduled_prefix_sum(rt::Task& task);

}  // namespace lightloom::sum

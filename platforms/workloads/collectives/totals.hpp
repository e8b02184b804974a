#pragma once

#include <span>
#include <string>
#include <vector>

#include "lightloom/platforms/workloads/items.hpp"

namespace lightloom::workloads {

/// Each column's sum, added in order on the host and saturated once.
std::vector<fixed::Narrowed> sequential_totals(const scenario::DataTable& table);

/// Describes the first difference between two rows of totals. Returns an empty string if they are equal.
std::string first_difference(std::span<const fixed::Narrowed> found,
                             std::span<const fixed::Narrowed> expected);

/// Adds `sums`, `saturated`, the output row, and a remark that shows the first few totals.
void report_totals(std::span<const fixed::Narrowed> totals, fixed::Format format, scenario::Result& result);

}  // namespace lightloom::workloads

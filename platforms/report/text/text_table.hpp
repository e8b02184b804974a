#pragma once

#include <string>
#include <vector>

namespace lightloom::report {

using TextRow = std::vector<std::string>;

/// Pads the cells into columns, right-aligning those from `first_number` to `last_number`. A row with one
/// cell is a heading, and does not affect the widths.
std::string aligned(const std::vector<TextRow>& rows, std::size_t first_number, std::size_t last_number);

}  // namespace lightloom::report

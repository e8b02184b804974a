#pragma once

#include <string>
#include <vector>

namespace lightloom::report {

using TextRow = std::vector<std::string>;

/// Pads the cells into columns. Those from `first_number` to `last_number` are set flush right. A row of one
/// cell is a heading, which sets no width.
std::string aligned(const std::vector<TextRow>& rows, std::size_t first_number, std::size_t last_number);

}  // namespace lightloom::report

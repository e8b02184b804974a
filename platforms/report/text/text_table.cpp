#include "lightloom/platforms/report/text/text_table.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lightloom::report {

std::string aligned(const std::vector<TextRow>& rows, std::size_t first_number, std::size_t last_number) {
  std::vector<std::size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; row.size() > 1 && column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const TextRow& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool is_number = column >= first_number && column <= last_number;
      line += fmt::format(fmt::runtime(is_number ? "{:>{}}  " : "{:<{}}  "), row[column], widths[column]);
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace lightloom::report

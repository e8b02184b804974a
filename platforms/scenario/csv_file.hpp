#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace lightloom::scenario {

struct CsvRow {
  std::size_t line = 0;  ///< Where the row starts.
  char separator = ',';
  std::vector<std::string> cells;  ///< Trimmed, and without empty cells at the end.
};

/// Calls `visit` for each row that is not empty. The separator is a semicolon or a tab if the last such
/// row has one outside its label and its quoted cells, and otherwise a comma.
void read_csv_file(const std::filesystem::path& file, const std::function<void(const CsvRow&)>& visit);

}  // namespace lightloom::scenario

#include <algorithm>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"
#include "lightloom/platforms/scenario/topology_builder.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"

namespace lightloom::scenario {
namespace {

bool is_numeric_cell(const std::string& cell) { return parse_number(cell).has_value(); }
bool is_bit_cell(const std::string& cell) { return parse_number(cell) == 0 || parse_number(cell) == 1; }

/// Reads a square matrix of zeros and ones, with an optional title, column headings and row headings.
class MatrixReader {
 public:
  explicit MatrixReader(const std::filesystem::path& file) : file_(file.string()), builder_(file) {
    read_csv_file(file, [this](const CsvRow& row) { add(row); });
  }

  topology::Topology finish() {
    if (rows_.empty()) refuse("{} has no rows of numbers", file_);
    for (const CsvRow& row : rows_) {
      if (row.cells.size() == rows_[0].cells.size()) continue;
      refuse("{}:{}: this row has {} values, but line {} has {}", file_, row.line, row.cells.size(),
             rows_[0].line, rows_[0].cells.size());
    }
    const std::vector<std::string> names = take_names();
    for (const CsvRow& row : rows_) check_row(row);
    for (const std::string& name : names) {
      if (builder_.has_node(name))
        refuse("{}: two nodes are named \"{}\"{}", file_, name, encoding_advice(name));
      builder_.node(name);
    }
    const auto size = static_cast<topology::Router>(rows_.size());
    const auto name = [&](topology::Router node) {
      return names.empty() ? std::to_string(node) : names[node];
    };
    for (topology::Router row = 0; row < size; ++row) {
      for (topology::Router column = 0; column < size; ++column) {
        if (!is_set(row, column)) continue;
        if (!is_set(column, row)) {
          refuse(
              "{0}:{1}: the matrix is asymmetric: row {2}, column {3} is 1, but row {3}, column {2} "
              "(line {4}) is 0",
              file_, rows_[row].line, name(row), name(column), rows_[column].line);
        }
        builder_.link(row, column, rows_[row].line);
      }
    }
    return builder_.finish(size);
  }

 private:
  void add(CsvRow row) {
    if (row.cells[0].starts_with('#') && !std::ranges::any_of(row.cells, is_numeric_cell)) return;
    if (row.cells.size() == 1 && is_numeric_cell(row.cells[0].substr(0, row.cells[0].find(' '))))
      row.cells = split(row.cells[0], " ");
    if (rows_.empty() && is_heading(row.cells)) {
      heading_ = std::move(row);
    } else {
      rows_.push_back(std::move(row));
    }
  }

  static bool is_heading(const std::vector<std::string>& cells) {
    if (std::ranges::none_of(cells, is_numeric_cell)) return true;
    const std::span rest = std::span(cells).subspan(1);
    if (std::ranges::all_of(rest, is_bit_cell)) return cells[0].empty() && cells.size() == 3;
    const auto skips = [](const std::string& one, const std::string& next) {
      return !is_numeric_cell(one) || parse_number(next) != *parse_number(one) + 1;
    };
    return rest.size() > 1 && std::ranges::adjacent_find(rest, skips) == rest.end();
  }

  /// Removes the row headings and returns the node names: the row headings if any, or else the column
  /// headings.
  std::vector<std::string> take_names() {
    const std::size_t size = rows_.size();
    std::vector<std::string> columns;
    if (heading_.cells.size() == size || heading_.cells.size() == size + 1)
      columns.assign(heading_.cells.end() - static_cast<std::ptrdiff_t>(size), heading_.cells.end());
    const bool named_rows =
        heading_.cells.size() == size + 1 ||
        std::ranges::any_of(rows_, [](const CsvRow& row) { return !is_bit_cell(row.cells[0]); });
    const bool all_words =
        std::ranges::none_of(rows_, [](const CsvRow& row) { return is_numeric_cell(row.cells[0]); });
    if (!all_words && (rows_[0].cells.size() != size + 1 || !named_rows)) return columns;
    if (rows_[0].cells.size() != size + 1) columns.clear();

    std::vector<std::string> names;
    for (CsvRow& row : rows_) {
      if (!columns.empty() && columns[names.size()] != row.cells[0]) {
        refuse(
            "{}:{}: this row is \"{}\", but the corresponding column is \"{}\"; rows and columns need the "
            "same names in the same order",
            file_, row.line, row.cells[0], columns[names.size()]);
      }
      names.push_back(row.cells[0]);
      row.cells.erase(row.cells.begin());
    }
    return names;
  }

  void check_row(const CsvRow& row) const {
    if (row.cells.size() != rows_.size()) {
      refuse("{}:{}: this row has {} values, but the matrix has {} rows and must be square{}", file_,
             row.line, row.cells.size(), rows_.size(),
             row.cells.size() == 2 ? "; an edge list's name ends in .edges" : "");
    }
    const auto invalid = std::ranges::find_if_not(row.cells, is_bit_cell);
    if (invalid != row.cells.end()) {
      refuse("{}:{}: value {} of this row is \"{}\"; it must be 0 or 1", file_, row.line,
             invalid - row.cells.begin() + 1, invalid->substr(0, 40));
    }
  }

  bool is_set(std::size_t row, std::size_t column) const {
    return parse_number(rows_[row].cells[column]) == 1;
  }

  std::string file_;
  TopologyBuilder builder_;
  CsvRow heading_;
  std::vector<CsvRow> rows_;
};

}  // namespace

topology::Topology read_adjacency_matrix(const std::filesystem::path& file) {
  return MatrixReader(file).finish();
}

}  // namespace lightloom::scenario

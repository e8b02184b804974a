#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "lightloom/platforms/scenario/csv_file.hpp"

struct csv_parser;

namespace lightloom::scenario {

/// Splits lines into the rows of RFC 4180, in which a quoted cell may hold separators and line breaks.
class CsvParser {
 public:
  /// `file` is the name for messages.
  CsvParser(std::string file, char separator);

  /// Parses one line, given without its line ending. Returns whether the line completes a row.
  bool add_line(std::string_view line, std::size_t number);
  /// The row that the last line belongs to. An empty row has no cells.
  const CsvRow& row() const { return row_; }
  /// Refuses a file that ends inside a quoted cell.
  void finish() const;

 private:
  void check_quoting() const;

  std::string file_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  CsvRow row_;
  bool is_complete_ = true;
  std::string row_text_;  ///< Kept only for a row that spans lines.
};

/// Returns `text` with its quoted cells emptied, so that every remaining separator or line break is a real
/// one.
std::string without_quoted_text(std::string_view text);

}  // namespace lightloom::scenario

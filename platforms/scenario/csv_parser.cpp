#include "lightloom/platforms/scenario/csv_parser.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <csv.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

std::unique_ptr<csv_parser, void (*)(csv_parser*)> make_libcsv_parser(char separator, unsigned char options) {
  const auto destroy = [](csv_parser* parser) {
    csv_free(parser);
    delete parser;
  };
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser(new csv_parser, destroy);
  csv_init(parser.get(), options);
  csv_set_delim(parser.get(), separator);
  // By default libcsv also skips tabs, which may be the separator.
  csv_set_space_func(parser.get(), [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
  return parser;
}

// By default libcsv grows its cell buffer 128 bytes at a time, so a long cell would take quadratic time.
void grow_buffer_geometrically(csv_parser& parser, std::size_t incoming_bytes) {
  csv_set_blk_size(&parser, std::max(incoming_bytes + 1, csv_get_buffer_size(&parser)));
}

}  // namespace

CsvParser::CsvParser(std::string file, char separator)
    : file_(std::move(file)),
      parser_(make_libcsv_parser(separator, CSV_REPALL_NL)),
      row_{.separator = separator} {}

bool CsvParser::add_line(std::string_view line, std::size_t number) {
  if (std::exchange(is_complete_, false)) {
    row_.line = number;
    row_.cells.clear();
    row_text_.clear();
  }
  const auto add_cell = [](void* cell, std::size_t size, void* self) {
    static_cast<CsvParser*>(self)->row_.cells.emplace_back(trimmed({static_cast<const char*>(cell), size}));
  };
  const auto end_row = [](int /*terminator*/, void* self) {
    static_cast<CsvParser*>(self)->is_complete_ = true;
  };
  grow_buffer_geometrically(*parser_, line.size());
  for (const std::string_view part : {line, std::string_view("\n")}) {
    if (csv_parse(parser_.get(), part.data(), part.size(), add_cell, end_row, this) != part.size())
      throw std::bad_alloc();
  }

  if (!is_complete_ || !row_text_.empty()) row_text_.append(line).push_back('\n');
  if (!is_complete_) {
    // Without a limit, one stray quotation mark would pull the rest of a streamed file into memory.
    constexpr std::size_t max_row_bytes = 16 << 20;
    if (row_text_.size() > max_row_bytes)
      refuse("{}:{}: a quotation mark is not closed within the limit of 16 MiB", file_, row_.line);
    return false;
  }
  if (!row_text_.empty()) check_quoting();
  while (!row_.cells.empty() && row_.cells.back().empty()) row_.cells.pop_back();
  return true;
}

// Stray quotation marks are harmless within one line. Across lines, they would hide the rows between them.
void CsvParser::check_quoting() const {
  const auto strict = make_libcsv_parser(row_.separator, CSV_STRICT);
  grow_buffer_geometrically(*strict, row_text_.size());
  if (csv_parse(strict.get(), row_text_.data(), row_text_.size(), nullptr, nullptr, nullptr) ==
      row_text_.size())
    return;
  refuse(
      "{}:{}: a quotation mark in this row is not closed at the end of its cell; inside a quoted cell, write "
      "it twice",
      file_, row_.line);
}

void CsvParser::finish() const {
  if (!is_complete_) refuse("{}:{}: a quotation mark is never closed", file_, row_.line);
}

std::string without_quoted_text(std::string_view text) {
  std::string rest;
  // True at the start of a cell, and between the two halves of an escaped quotation mark.
  bool may_open = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    rest += letter;
    const std::size_t closing = letter == '"' && may_open ? text.find('"', at + 1) : std::string_view::npos;
    if (closing != std::string_view::npos) {
      at = closing;
    } else if (letter != ' ') {
      may_open = letter == ',' || letter == ';' || letter == '\t' || letter == '\n';
    }
  }
  return rest;
}

}  // namespace lightloom::scenario

#include "lightloom/platforms/scenario/csv_file.hpp"

#include <algorithm>

#include "lightloom/platforms/scenario/csv_parser.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

/// The separator is taken from the last row, because a title above the table may contain any punctuation.
char separator_of(std::string_view text) {
  const std::string unquoted = without_quoted_text(text);
  const std::string_view rows = trimmed(unquoted);
  std::string_view row = rows.substr(rows.find_last_of('\n') + 1);
  // An unquoted label may contain the other separators, so only the end of a labelled row is examined.
  const bool has_label = row.find_first_of("0123456789+-.#,;") != 0;
  if (const std::size_t last = row.find_last_of(",;\t"); has_label && last != std::string_view::npos)
    row.remove_prefix(row.find_last_not_of(",;\t ", last) + 1);
  if (row.find(';') != std::string_view::npos) return ';';
  return row.find('\t') != std::string_view::npos ? '\t' : ',';
}

}  // namespace

void read_csv_file(const std::filesystem::path& file, const std::function<void(const CsvRow&)>& visit) {
  const std::string text = read_text_file(file);
  CsvParser parser(file.string(), separator_of(text));
  for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    if (parser.add_line(std::string_view(text).substr(start, end - start), number) &&
        !parser.row().cells.empty())
      visit(parser.row());
    start = end + 1;
  }
  parser.finish();
}

}  // namespace lightloom::scenario

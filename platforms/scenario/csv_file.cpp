#include "lightloom/platforms/scenario/csv_file.hpp"

#include <memory>
#include <utility>

#include <csv.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

char separator_of(std::string_view text) {
  const std::string_view rows = trimmed(text);
  const std::string_view last_row = rows.substr(rows.find_last_of('\n') + 1);
  if (last_row.find(';') != std::string_view::npos) return ';';
  return last_row.find('\t') != std::string_view::npos ? '\t' : ',';
}

struct PendingRow {
  CsvRow row;
  bool complete = false;
};

void add_cell(void* cell, std::size_t size, void* pending) {
  static_cast<PendingRow*>(pending)->row.cells.emplace_back(trimmed({static_cast<const char*>(cell), size}));
}

void end_row(int /*terminator*/, void* pending) { static_cast<PendingRow*>(pending)->complete = true; }

}  // namespace

void read_csv_file(const std::filesystem::path& file, const std::function<void(const CsvRow&)>& visit) {
  const std::string text = read_text_file(file) + '\n';
  PendingRow pending{{.separator = separator_of(text)}};
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, pending.row.separator);
  csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });

  // A line at a time, to know its number, and so that `visit` does not throw through C.
  std::vector<std::string>& cells = pending.row.cells;
  std::size_t unfinished_since = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line(&text[start], text.find('\n', start) + 1 - start);
    start += line.size();
    ++pending.row.line;
    csv_parse(&parser, line.data(), line.size(), add_cell, end_row, &pending);
    if (!std::exchange(pending.complete, false)) {
      if (unfinished_since == 0 && line.find('"') != std::string_view::npos)
        unfinished_since = pending.row.line;
      continue;
    }
    unfinished_since = 0;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) visit(pending.row);
    cells.clear();
  }
  if (unfinished_since != 0)
    refuse("{}:{}: a quotation mark is never closed", file.string(), unfinished_since);
}

}  // namespace lightloom::scenario

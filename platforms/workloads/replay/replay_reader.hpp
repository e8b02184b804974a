#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/csv_parser.hpp"
#include "lightloom/platforms/scenario/text_lines.hpp"
#include "lightloom/platforms/workloads/replay/replay_row.hpp"

namespace lightloom::workloads {

/// Reads a CSV file of messages one row at a time, and validates each row on its own.
class ReplayReader {
 public:
  enum Column : std::uint8_t {
    id,
    time_ns,
    source,
    destination,
    bytes,
    after,
    follows,
    delay_ns,
    kind,
    tag,
    address,
    held,
    measured,
    delivered_ns,
    note
  };
  static constexpr std::array<std::string_view, note + 1> headings{
      "id",   "time_ns", "source",  "destination", "bytes",    "after",        "follows", "delay_ns",
      "kind", "tag",     "address", "held",        "measured", "delivered_ns", "note"};

  explicit ReplayReader(const std::filesystem::path& file);

  /// Leaves `after` and `follows` empty.
  std::optional<ReplayRow> next();
  /// The ids in the current row's `after` or `follows` column.
  std::vector<std::string> ids(Column column) const;

  /// The node count of the recorded run, or 0 if the file does not give it.
  std::uint64_t recorded_nodes() const { return recorded_nodes_; }
  const scenario::TextLines& lines() const { return lines_; }

 private:
  void read_signature(const std::string& line);
  void read_header(std::string_view text, std::size_t first_line);
  void read_row(std::string_view start, std::size_t first_line);
  ReplayRow parse() const;

  const std::vector<std::string>& cells() const { return csv_->row().cells; }
  const std::string& cell(Column column) const;
  [[noreturn]] void reject_row(const std::string& why) const;
  [[noreturn]] void reject(Column column, std::string_view allowed) const;
  std::uint32_t whole(Column column, std::uint32_t max) const;
  core::Time span(Column column) const;
  bool flag(Column column, bool default_value) const;
  ReplayRow::Kind read_kind() const;
  std::string plain_id(Column column, const std::string& text) const;

  scenario::TextLines lines_;
  std::optional<scenario::CsvParser> csv_;  ///< Created at the header, which gives the separator.
  std::array<std::optional<std::size_t>, headings.size()> places_;
  std::size_t width_ = 0;
  std::uint64_t recorded_nodes_ = 0;
};

}  // namespace lightloom::workloads

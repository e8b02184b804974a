#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/kernels/fixed/format.hpp"

namespace lightloom::scenario {

/// Parses a name such as "q16.16" or "int8".
std::optional<fixed::Format> parse_format(std::string_view name);
std::string name_of(fixed::Format format);
/// The exact value of a raw word, with no trailing zeros.
std::string decimal(fixed::Wide raw, fixed::Format format);

/// A workload's input or output, with one row per item, in raw fixed-point words.
struct DataTable {
  fixed::Format format;
  std::size_t columns = 1;
  std::vector<std::int32_t> words;
  std::string heading;  ///< The last line of text that was skipped above the numbers.

  std::size_t rows() const { return words.size() / columns; }
  std::span<const std::int32_t> rows(std::size_t first, std::size_t count) const {
    return std::span(words).subspan(first * columns, count * columns);
  }
};

/// Reads decimal CSV, rounding to nearest with ties away from zero. Skips a title and a header, and refuses
/// ambiguous input.
DataTable read_data_table(const std::filesystem::path& file, fixed::Format format);
/// Marks the columns that hold no data, given a row of text that may be the header.
using IgnoredColumns = std::vector<bool> (*)(std::span<const std::string> header);
DataTable read_data_table(const std::filesystem::path& file, fixed::Format format,
                          IgnoredColumns ignored_columns);
void write_data_table(std::ostream& out, const DataTable& table);

}  // namespace lightloom::scenario

#include "lightloom/platforms/scenario/data_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

bool is_number(const std::string& cell) { return parse_number(cell).has_value(); }
bool is_digits(std::string_view cell) {
  return cell.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Whether a cell looks like a malformed or missing number. Skipping its row as a heading would lose an item.
bool looks_like_data(const std::string& cell) {
  constexpr std::array<std::string_view, 8> missing{"nan", "inf",  "infinity", "na",
                                                    "n/a", "null", "none",     "#n/a"};
  const bool has_digit = holds_digit(cell);
  const bool starts_as_word =
      std::isalpha(static_cast<unsigned char>(cell[0])) != 0 || cell[0] == '#' || cell[0] == '_';
  const bool has_words =
      std::ranges::count_if(cell, [](unsigned char letter) { return std::isalpha(letter); }) > 3;
  return (has_digit && !starts_as_word && !has_words) || (cell.starts_with('#') && cell.ends_with('!')) ||
         starts_with_spreadsheet_error(cell) || std::ranges::count(missing, lower_case(cell)) > 0;
}

class DataReader {
 public:
  DataReader(const std::filesystem::path& file, fixed::Format format, IgnoredColumns ignored_columns)
      : file_(file.string()), table_{format}, ignored_columns_(ignored_columns) {}

  void add(const CsvRow& row) {
    if (table_.words.empty() && std::ranges::none_of(row.cells, is_number) &&
        std::ranges::none_of(row.cells, looks_like_data)) {
      if (ignored_columns_ != nullptr) ignored_ = ignored_columns_(row.cells);
      heading_ = without_ignored(row);
    } else if (ignored_.empty()) {
      add_numbers(row);
    } else {
      add_numbers(without_ignored(row));
    }
  }

  DataTable finish() {
    if (table_.words.empty()) refuse("{} has no rows of numbers", file_);
    if (heading_.cells.size() == table_.columns && heading_.cells.front().empty()) {
      refuse("{}:{}: the first column has no heading, so it may be row numbers; name it or remove it", file_,
             heading_.line);
    }
    if (heading_.cells.size() == 1 && could_be_decimal_commas_ && table_.format.fraction_bits > 0) {
      refuse(
          "{}:{}: there is one heading for two columns, so the commas may be decimal commas; use decimal "
          "points, or give each column a heading",
          file_, heading_.line);
    }
    table_.heading = joined(heading_.cells);
    return std::move(table_);
  }

 private:
  CsvRow without_ignored(const CsvRow& row) const {
    CsvRow kept{row.line, row.separator};
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (column >= ignored_.size() || !ignored_[column]) kept.cells.push_back(row.cells[column]);
    }
    // A row with nothing else is missing its number.
    if (kept.cells.empty()) kept.cells.emplace_back();
    return kept;
  }

  void add_numbers(const CsvRow& row) {
    if (table_.words.empty()) {
      table_.columns = row.cells.size();
      first_line_ = row.line;
    }
    for (const std::string& cell : row.cells) table_.words.push_back(word(cell, row));
    if (row.cells.size() != table_.columns) {
      refuse("{}:{}: this row has {} values, but line {} has {}", file_, row.line, row.cells.size(),
             first_line_, table_.columns);
    }
    could_be_decimal_commas_ &= row.separator == ',' && table_.columns == 2 && is_digits(row.cells[1]) &&
                                row.cells[0].find('.') == std::string::npos;
  }

  std::int32_t word(const std::string& cell, const CsvRow& row) const {
    const fixed::Format format = table_.format;
    const std::optional<long double> number = parse_number(cell);
    if (!number) refuse("{}:{}: \"{}\" is not a number{}", file_, row.line, cell.substr(0, 40), hint(cell));
    const long double raw = std::round(std::ldexp(*number, format.fraction_bits));
    if (raw < static_cast<long double>(format.min_raw()) ||
        raw > static_cast<long double>(format.max_raw())) {
      refuse("{}:{}: {} is outside {}, whose range is {} to {}", file_, row.line, cell, name_of(format),
             decimal(format.min_raw(), format), decimal(format.max_raw(), format));
    }
    if (format.fraction_bits == 0 && raw != *number) {
      refuse("{}:{}: {} is not a whole number, as {} needs", file_, row.line, cell, name_of(format));
    }
    return static_cast<std::int32_t>(raw);
  }

  static std::string_view hint(const std::string& cell) {
    if (cell.find(',') != std::string::npos)
      return "; its comma could mark decimals or thousands, so use a decimal point and one separator "
             "throughout";
    if (cell.find_first_of(" ;\t|") != std::string::npos)
      return "; separate all values by commas, by semicolons or by tabs";
    return "";
  }

  std::string file_;
  DataTable table_;
  IgnoredColumns ignored_columns_;
  std::vector<bool> ignored_;  ///< By column of the heading.
  CsvRow heading_;
  std::size_t first_line_ = 0;
  bool could_be_decimal_commas_ = true;
};

}  // namespace

std::optional<fixed::Format> parse_format(std::string_view name) {
  for (const std::uint8_t bits : std::array<std::uint8_t, 3>{8, 16, 32}) {
    for (std::uint8_t fraction = 0; fraction < bits; ++fraction) {
      const fixed::Format format{bits, fraction};
      if (name == name_of(format) || name == fmt::format("q{}.{}", bits - fraction, fraction)) return format;
    }
  }
  return std::nullopt;
}

std::string name_of(fixed::Format format) {
  if (format.fraction_bits == 0) return fmt::format("int{}", format.bits);
  return fmt::format("q{}.{}", format.bits - format.fraction_bits, format.fraction_bits);
}

std::string decimal(fixed::Wide raw, fixed::Format format) {
  if (format.fraction_bits == 0) return std::to_string(raw);
  std::string text = fmt::format("{:.{}f}", std::ldexp(static_cast<double>(raw), -format.fraction_bits),
                                 int{format.fraction_bits});
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

DataTable read_data_table(const std::filesystem::path& file, fixed::Format format) {
  return read_data_table(file, format, nullptr);
}

DataTable read_data_table(const std::filesystem::path& file, fixed::Format format,
                          IgnoredColumns ignored_columns) {
  DataReader reader(file, format, ignored_columns);
  read_csv_file(file, [&reader](const CsvRow& row) { reader.add(row); });
  return reader.finish();
}

void write_data_table(std::ostream& out, const DataTable& table) {
  for (std::size_t index = 0; index < table.words.size(); ++index) {
    out << decimal(table.words[index], table.format) << ((index + 1) % table.columns == 0 ? '\n' : ',');
  }
}

}  // namespace lightloom::scenario

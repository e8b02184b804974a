#include "lightloom/platforms/scenario/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iterator>
#include <numeric>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/tokenizer.hpp>
#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"

namespace lightloom::scenario {
namespace {

constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 29;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replace = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = std::exchange(row[column], std::min({replace, row[column] + 1, row[column - 1] + 1}));
    }
  }
  return row.back();
}

const icu::UnicodeSet& blank_characters() {
  static const icu::UnicodeSet blanks = [] {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeSet set(uR"([[:Space_Separator:]\t\n\u200B\uFEFF])", status);
    set.freeze();
    return set;
  }();
  return blanks;
}

std::size_t leading_bytes(std::string_view text, USetSpanCondition blank_or_not) {
  return blank_characters().spanUTF8(text.data(), static_cast<std::int32_t>(text.size()), blank_or_not);
}

}  // namespace

std::string read_file_bytes(const std::filesystem::path& file) {
  const auto check_size = [&file](std::uintmax_t size) {
    if (size > max_file_bytes) refuse("{} is larger than the limit of 512 MiB", file.string());
  };
  std::error_code error;
  if (const std::uintmax_t size = std::filesystem::file_size(file, error); !error) {
    check_size(size);
    // The estimate covers the raw bytes, the decoded text and the parsed result.
    require_memory(4 * static_cast<double>(size), "reading " + file.string());
  }
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  for (std::array<char, 65536> block{}; stream.read(block.data(), block.size()).gcount() > 0;) {
    bytes.append(block.data(), stream.gcount());
    check_size(bytes.size());
  }
  if (!stream.eof()) refuse("cannot read {}: {}", file.string(), std::strerror(errno));
  return bytes;
}

std::string read_text_file(const std::filesystem::path& file) {
  return decode_text(read_file_bytes(file), file.string());
}

std::string lower_case(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

std::string_view trimmed(std::string_view text) {
  // Most cells of a long file have nothing to trim.
  const auto is_visible = [](char byte) { return byte > ' ' && byte <= '~'; };
  if (text.empty() || (is_visible(text.front()) && is_visible(text.back()))) return text;
  text.remove_prefix(leading_bytes(text, USET_SPAN_CONTAINED));
  return text.substr(0, blank_characters().spanBackUTF8(text.data(), static_cast<std::int32_t>(text.size()),
                                                        USET_SPAN_CONTAINED));
}

std::vector<std::string> split_words(std::string_view text, std::string_view other_separators) {
  std::vector<std::string> words;
  for (text = trimmed(text); !text.empty();) {
    const std::string_view part = text.substr(0, leading_bytes(text, USET_SPAN_NOT_CONTAINED));
    std::ranges::move(split(part, other_separators), std::back_inserter(words));
    text = trimmed(text.substr(part.size()));
  }
  return words;
}

bool starts_with_spreadsheet_error(std::string_view text) {
  constexpr std::array<std::string_view, 10> errors{"#CALC!", "#DIV/0!", "#ERROR!", "#N/A",    "#NAME?",
                                                    "#NULL!", "#NUM!",   "#REF!",   "#SPILL!", "#VALUE!"};
  return std::ranges::any_of(errors, [text](std::string_view error) { return text.starts_with(error); });
}

bool is_comment(std::string_view text) {
  return text.starts_with('#') && !starts_with_spreadsheet_error(text);
}

std::string_view without_comment(std::string_view line, std::string_view other_marks) {
  line = line.substr(0, line.find_first_of(other_marks));
  const std::size_t hash = line.find('#');
  return hash != std::string_view::npos && is_comment(line.substr(hash)) ? line.substr(0, hash) : line;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  const std::string whole(text);
  const boost::tokenizer parts(whole, boost::char_separator<char>(std::string(separators).c_str()));
  return {parts.begin(), parts.end()};
}

std::string joined(std::span<const std::string> parts, std::string_view between) {
  return fmt::to_string(fmt::join(parts, between));
}

bool is_note_heading(std::string_view heading) {
  const std::string name = lower_case(heading);
  return name.starts_with("note") || name.starts_with("remark") || name.starts_with("comment");
}

bool holds_digit(std::string_view text) {
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  return std::any_of(letters.getBuffer(), letters.getBuffer() + letters.length(), u_isdigit);
}

std::optional<long double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  long double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::uint32_t> parse_index(std::string_view text, std::uint32_t count) {
  const long double number = parse_number(trimmed(text)).value_or(-1);
  if (number < 0 || number >= count || number != std::floor(number)) return std::nullopt;
  return static_cast<std::uint32_t>(number);
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  return std::ranges::min(candidates, {}, [word](const std::string& each) {
    // Prefer a candidate that contains the word, because a key may be typed without its table or its unit.
    const bool is_substring = each.find(word) != std::string::npos;
    return std::pair(!is_substring, edit_distance(word, each));
  });
}

}  // namespace lightloom::scenario

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lightloom::scenario {

/// Reads a file as UTF-8 with LF line endings and no byte-order mark. Refuses a file that cannot be read.
std::string read_text_file(const std::filesystem::path& file);
/// Reads a file without decoding it, for a format that declares its own encoding. Refuses an unreadable file.
std::string read_file_bytes(const std::filesystem::path& file);

std::string lower_case(std::string_view text);
/// Blanks include the non-breaking and zero-width spaces of text that was pasted from a document.
std::string_view trimmed(std::string_view text);
/// Splits at blanks, as `trimmed` defines them, and at `other_separators`.
std::vector<std::string> split_words(std::string_view text, std::string_view other_separators = "");
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string joined(std::span<const std::string> parts, std::string_view between = ", ");

/// Whether the text starts with a spreadsheet's error value, such as #REF!.
bool starts_with_spreadsheet_error(std::string_view text);
/// Whether the text starts with a # that is not a spreadsheet's error value, which stands in place of data.
bool is_comment(std::string_view text);
/// The line up to its comment, which starts at such a # or at one of `other_marks`.
std::string_view without_comment(std::string_view line, std::string_view other_marks = "");

/// Whether a column with this heading holds the user's own remarks.
bool is_note_heading(std::string_view heading);

/// Whether the text contains a digit of any script.
bool holds_digit(std::string_view text);

/// Parses a finite decimal number with an optional sign and exponent. Any other text gives no value.
std::optional<long double> parse_number(std::string_view text);

/// Parses a whole number below `count`, such as the number of a node. Any other text gives no value.
std::optional<std::uint32_t> parse_index(std::string_view text, std::uint32_t count);

/// The candidate with the smallest edit distance from `word`. Candidates that contain `word` are preferred.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace lightloom::scenario

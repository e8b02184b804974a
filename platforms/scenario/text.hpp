#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lightloom::scenario {

/// A file's text as UTF-8 with LF line ends, without its byte-order mark. Refuses one that cannot be read.
std::string read_text_file(const std::filesystem::path& file);
/// For a format that declares its own encoding. Refuses a file that cannot be read.
std::string read_file_bytes(const std::filesystem::path& file);

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string joined(std::span<const std::string> parts, std::string_view between = ", ");

/// A digit of any script.
bool holds_digit(std::string_view text);

/// A finite decimal number, with an optional sign and exponent, and nothing else.
std::optional<long double> parse_number(std::string_view text);

/// The candidate that takes the fewest edits to reach from `word`.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace lightloom::scenario

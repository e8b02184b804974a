#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"

namespace lightloom::scenario {

/// Reads a text file of any length line by line, decoding it as `read_text_file` does.
class TextLines {
 public:
  explicit TextLines(const std::filesystem::path& file);

  /// Returns the next line without its line ending. The view is valid until the next call.
  std::optional<std::string_view> next();
  std::size_t number() const { return number_; }
  const std::string& file() const { return file_; }

  /// Refuses the current line.
  template <class... Arguments>
  [[noreturn]] void reject(fmt::format_string<Arguments...> why, Arguments&&... arguments) const {
    refuse("{}:{}: {}", file_, number_, fmt::format(why, std::forward<Arguments>(arguments)...));
  }

 private:
  void read_block();

  std::string file_;
  std::ifstream stream_;
  TextDecoder decoder_;
  std::string text_;
  std::size_t start_ = 0;
  std::size_t number_ = 0;
};

/// Splits one line of CSV into trimmed cells, dropping trailing empty ones. Returns false if a quotation mark
/// is not closed.
bool split_csv_line(std::string_view line, char separator, std::vector<std::string>& cells);

}  // namespace lightloom::scenario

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

/// A text file of any length, a line at a time. It is decoded as by `read_text_file`.
class TextLines {
 public:
  explicit TextLines(const std::filesystem::path& file);

  /// The next line without its end, which lasts until the next call.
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

/// The trimmed cells of one line of CSV, without empty ones at its end. False if a quotation mark stays open.
bool split_csv_line(std::string_view line, char separator, std::vector<std::string>& cells);

}  // namespace lightloom::scenario

#include "lightloom/platforms/scenario/text_lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "lightloom/platforms/scenario/csv_parser.hpp"

namespace lightloom::scenario {

TextLines::TextLines(const std::filesystem::path& file)
    : file_(file.string()), stream_(file, std::ios::binary), decoder_(file_) {
  read_block();
}

std::optional<std::string_view> TextLines::next() {
  constexpr std::size_t max_line_bytes = 16 << 20;
  ++number_;
  std::size_t end = text_.find('\n', start_);
  while (end == std::string::npos && !stream_.eof()) {
    text_.erase(0, std::exchange(start_, 0));
    const std::size_t searched = text_.size();
    if (searched > max_line_bytes) reject("this line is longer than the limit of 16 MiB");
    read_block();
    end = text_.find('\n', searched);
  }
  if (start_ >= text_.size()) return std::nullopt;
  end = std::min(end, text_.size());
  const std::size_t start = std::exchange(start_, end + 1);
  return std::string_view(text_).substr(start, end - start);
}

void TextLines::read_block() {
  std::string bytes(65536, '\0');
  bytes.resize(stream_.read(bytes.data(), std::ssize(bytes)).gcount());
  if (!stream_ && !stream_.eof()) refuse("cannot read {}: {}", file_, std::strerror(errno));
  decoder_.decode(bytes, stream_.eof(), text_);
}

bool split_csv_line(std::string_view line, char separator, std::vector<std::string>& cells) {
  CsvParser parser("CSV", separator);
  const bool is_complete = parser.add_line(line, 1);
  cells = parser.row().cells;
  return is_complete;
}

}  // namespace lightloom::scenario

#include "lightloom/platforms/scenario/text_lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <csv.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {

TextLines::TextLines(const std::filesystem::path& file)
    : file_(file.string()), stream_(file, std::ios::binary), decoder_(nullptr, ucnv_close) {
  read_block();
}

std::optional<std::string_view> TextLines::next() {
  constexpr std::size_t longest_line_bytes = 16 << 20;
  ++number_;
  std::size_t end = text_.find('\n', start_);
  while (end == std::string::npos && !stream_.eof()) {
    text_.erase(0, std::exchange(start_, 0));
    const std::size_t searched = text_.size();
    if (searched > longest_line_bytes) reject("this line is longer than the limit of 16 MiB");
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

  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  if (!decoder_) {
    const char* marked = ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                                     &mark_size, &status);
    decoder_.reset(ucnv_open(marked != nullptr ? marked : "UTF-8", &status));
  }
  // The decoder keeps a letter that the block's end has cut.
  std::u16string letters(2 * bytes.size() + 8, u'\0');
  char16_t* decoded = letters.data();
  const char* source = bytes.data() + mark_size;
  ucnv_toUnicode(decoder_.get(), &decoded, letters.data() + letters.size(), &source,
                 bytes.data() + bytes.size(), nullptr, static_cast<UBool>(stream_.eof()), &status);
  std::string block;
  icu::UnicodeString(letters.data(), static_cast<std::int32_t>(decoded - letters.data())).toUTF8String(block);
  if (status > U_ZERO_ERROR || block.find('\0') != std::string::npos) refuse("{} is not a text file", file_);

  for (const char letter : block) {
    if (letter != '\n' || !after_return_) text_ += letter == '\r' ? '\n' : letter;
    after_return_ = letter == '\r';
  }
}

bool split_csv_line(std::string_view line, char separator, std::vector<std::string>& cells) {
  struct Split {
    std::vector<std::string>& cells;
    bool ended = false;
  } split{cells};
  const auto take_cell = [](void* cell, std::size_t size, void* to) {
    static_cast<Split*>(to)->cells.emplace_back(trimmed({static_cast<const char*>(cell), size}));
  };
  const auto take_end = [](int /*terminator*/, void* to) { static_cast<Split*>(to)->ended = true; };

  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
  cells.clear();
  for (const std::string_view part : {line, std::string_view("\n")})
    csv_parse(&parser, part.data(), part.size(), take_cell, take_end, &split);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return split.ended;
}

}  // namespace lightloom::scenario

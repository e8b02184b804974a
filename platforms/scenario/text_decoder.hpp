#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace lightloom::scenario {

/// Turns a file's bytes into UTF-8 with LF line endings, one block at a time. A byte-order mark overrides the
/// given encoding and is dropped. Bytes that are not valid in the encoding become U+FFFD.
class TextDecoder {
 public:
  /// `file` is the name for messages.
  explicit TextDecoder(std::string file, std::string encoding = "UTF-8");

  /// Appends the block's text to `text`. Refuses an unknown encoding, and binary data.
  void decode(std::string_view bytes, bool is_last, std::string& text);

 private:
  std::string file_;
  std::string encoding_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
  bool after_return_ = false;
};

std::string decode_text(std::string_view bytes, const std::string& file,
                        const std::string& encoding = "UTF-8");

bool is_utf8(std::string_view bytes);
/// Whether the bytes are all printable ASCII or white space, so that a declared encoding changes nothing.
bool is_plain_ascii(std::string_view bytes);

/// A clause to end a message about `name`, if decoding replaced some of its bytes. Otherwise it is empty.
std::string_view encoding_advice(std::string_view name);

}  // namespace lightloom::scenario

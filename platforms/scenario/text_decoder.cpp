#include "lightloom/platforms/scenario/text_decoder.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::scenario {

TextDecoder::TextDecoder(std::string file, std::string encoding)
    : file_(std::move(file)), encoding_(std::move(encoding)), converter_(nullptr, ucnv_close) {}

void TextDecoder::decode(std::string_view bytes, bool is_last, std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  if (!converter_) {
    const char* marked = ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                                     &mark_size, &status);
    converter_.reset(ucnv_open(marked != nullptr ? marked : encoding_.c_str(), &status));
    if (!converter_) refuse("{} declares the unknown encoding \"{:.40}\"", file_, encoding_);
  }
  // The converter buffers a character that is split across two blocks.
  std::u16string characters(2 * bytes.size() + 8, u'\0');
  char16_t* end = characters.data();
  const char* source = bytes.data() + mark_size;
  ucnv_toUnicode(converter_.get(), &end, characters.data() + characters.size(), &source,
                 bytes.data() + bytes.size(), nullptr, static_cast<UBool>(is_last), &status);
  std::string block;
  icu::UnicodeString(characters.data(), static_cast<std::int32_t>(end - characters.data()))
      .toUTF8String(block);
  if (status > U_ZERO_ERROR || block.find('\0') != std::string::npos) refuse("{} is not a text file", file_);

  for (const char letter : block) {
    if (letter != '\n' || !after_return_) text += letter == '\r' ? '\n' : letter;
    after_return_ = letter == '\r';
  }
}

std::string decode_text(std::string_view bytes, const std::string& file, const std::string& encoding) {
  constexpr std::size_t block_bytes = 65536;
  TextDecoder decoder(file, encoding);
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t start = 0; start < bytes.size(); start += block_bytes)
    decoder.decode(bytes.substr(start, block_bytes), start + block_bytes >= bytes.size(), text);
  return text;
}

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

bool is_plain_ascii(std::string_view bytes) {
  return std::ranges::all_of(
      bytes, [](char byte) { return (byte >= ' ' && byte <= '~') || (byte >= '\t' && byte <= '\r'); });
}

std::string_view encoding_advice(std::string_view name) {
  constexpr std::string_view replacement_character = "\xEF\xBF\xBD";
  if (name.find(replacement_character) == std::string_view::npos) return "";
  return "; some of its bytes could not be decoded, so save the file as UTF-8";
}

}  // namespace lightloom::scenario

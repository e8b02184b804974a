#include "lightloom/platforms/workloads/checked_payload.hpp"

#include <array>
#include <bit>
#include <cstring>

namespace lightloom::workloads {
namespace {

constexpr std::size_t payload_word_bytes = sizeof(std::uint64_t);

std::uint64_t payload_word(std::uint64_t message, std::uint64_t position) {
  constexpr std::uint64_t odd_scrambler = 0x9e37'79b9'7f4a'7c15;
  const std::uint64_t product = ((message + 1) * odd_scrambler ^ position) * odd_scrambler;
  return product ^ product >> 32;
}

std::byte payload_byte(std::uint64_t message, std::uint64_t position) {
  const auto bytes = std::bit_cast<std::array<std::byte, payload_word_bytes>>(
      payload_word(message, position / payload_word_bytes));
  return bytes[position % payload_word_bytes];
}

/// Returns how many of the `size` bytes at `offset` can be processed as whole words.
std::size_t in_whole_words(std::uint32_t offset, std::size_t size) {
  return offset % payload_word_bytes == 0 ? size - size % payload_word_bytes : 0;
}

}  // namespace

void fill_payload(std::uint64_t message, std::uint32_t offset, std::span<std::byte> into) {
  std::size_t done = 0;
  for (const std::size_t end = in_whole_words(offset, into.size()); done < end; done += payload_word_bytes) {
    const std::uint64_t word = payload_word(message, (offset + done) / payload_word_bytes);
    std::memcpy(&into[done], &word, payload_word_bytes);
  }
  for (; done < into.size(); ++done) into[done] = payload_byte(message, offset + done);
}

bool payload_matches(std::uint64_t message, std::uint32_t offset, std::span<const std::byte> bytes) {
  std::size_t done = 0;
  for (const std::size_t end = in_whole_words(offset, bytes.size()); done < end; done += payload_word_bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[done], payload_word_bytes);
    if (word != payload_word(message, (offset + done) / payload_word_bytes)) return false;
  }
  for (; done < bytes.size(); ++done) {
    if (bytes[done] != payload_byte(message, offset + done)) return false;
  }
  return true;
}

}  // namespace lightloom::workloads

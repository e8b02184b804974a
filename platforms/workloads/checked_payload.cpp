#include "lightloom/platforms/workloads/checked_payload.hpp"

namespace lightloom::workloads {
namespace {

std::byte payload_byte(std::uint64_t message, std::uint64_t place) {
  constexpr std::uint64_t odd_scrambler = 0x9e37'79b9'7f4a'7c15;
  return static_cast<std::byte>(((message + 1) * odd_scrambler ^ place) * odd_scrambler >> 56);
}

}  // namespace

void fill_payload(std::uint64_t message, std::uint32_t offset, std::span<std::byte> into) {
  for (std::byte& byte : into) byte = payload_byte(message, offset++);
}

bool payload_matches(std::uint64_t message, std::uint32_t offset, std::span<const std::byte> bytes) {
  std::byte difference{};
  for (const std::byte byte : bytes) difference |= byte ^ payload_byte(message, offset++);
  return difference == std::byte{};
}

}  // namespace lightloom::workloads

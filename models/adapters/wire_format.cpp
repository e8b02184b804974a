#include "lightloom/models/adapters/wire_format.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

namespace lightloom::adapters {
namespace {

void append_field(std::vector<std::byte>& bytes, std::uint64_t value, unsigned width) {
  for (unsigned index = 0; index < width; ++index)
    bytes.push_back(static_cast<std::byte>(value >> 8 * index));
}

void append_data(std::vector<std::byte>& bytes, const tlm::tlm_generic_payload& payload) {
  const auto data = std::as_bytes(std::span(payload.get_data_ptr(), payload.get_data_length()));
  bytes.insert(bytes.end(), data.begin(), data.end());
}

void append_enables(std::vector<std::byte>& bytes, const tlm::tlm_generic_payload& payload) {
  const unsigned count = std::min(payload.get_byte_enable_length(), payload.get_data_length());
  for (unsigned index = 0; index < count; ++index) {
    if (index % 8 == 0) bytes.emplace_back();
    if (payload.get_byte_enable_ptr()[index] != TLM_BYTE_DISABLED) bytes.back() |= std::byte{1} << index % 8;
  }
}

}  // namespace

std::vector<std::byte> request_bytes(const tlm::tlm_generic_payload& payload) {
  std::vector<std::byte> bytes;
  append_field(bytes, payload.get_address(), 8);
  append_field(bytes, payload.get_data_length(), 4);
  append_field(bytes, payload.get_streaming_width(), 3);
  append_field(bytes, payload.get_command(), 1);
  if (payload.get_byte_enable_ptr() != nullptr) append_enables(bytes, payload);
  if (payload.is_write()) append_data(bytes, payload);
  return bytes;
}

std::vector<std::byte> response_bytes(const tlm::tlm_generic_payload& payload) {
  std::vector<std::byte> bytes;
  append_field(bytes, static_cast<std::uint32_t>(payload.get_response_status()), 4);
  append_field(bytes, payload.get_data_length(), 4);
  if (payload.is_read() && payload.is_response_ok()) append_data(bytes, payload);
  return bytes;
}

}  // namespace lightloom::adapters

#include "lightloom/models/adapters/register_rules.hpp"

#include <algorithm>

#include "lightloom/kernels/hal/registers.hpp"

namespace lightloom::adapters {
namespace {

struct Permissions {
  bool read = false;
  bool write = false;
};

Permissions permissions_of(hal::Register name) {
  using enum hal::Register;
  switch (name) {
    case node:
    case nodes:
    case features:
    case slot_window:
    case message_status:
    case sends_pending:
    case receives_pending:
    case inbox_messages:
    case inbox_ready:
    case inbox_bytes:
    case inbox_missing:
    case inbox_quiet:
    case late_bytes:
    case votes:
    case error_peer:
    case bad_frames:
    case retransmissions:
    case crc_errors:
    case failed_sends:
    case failed_receives:
      return {.read = true};
    case irq_pending:
    case irq_enable:
    case error_status:
    case context:
    case slot:
    case data_low:
    case data_high:
    case peer:
    case tag:
    case address:
    case length:
      return {.read = true, .write = true};
    case slot_control:
    case word_bytes:
    case label:
    case send:
    case listen:
    case take:
    case table_address:
    case table_steps:
    case cells_address:
    case command:
    case abort:
      return {.write = true};
  }
  return {};
}

Permissions permissions_at(std::uint64_t offset, std::uint32_t features) {
  const std::uint32_t unit = offset >= hal::first_message_register ? hal::feature::messages
                             : offset >= hal::first_slot_register  ? hal::feature::slots
                                                                   : 0;
  if (offset >> 32 != 0 || (features & unit) != unit) return {};
  return permissions_of(static_cast<hal::Register>(offset));
}

bool enables_whole_word(const tlm::tlm_generic_payload& payload) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  const unsigned count = std::min(payload.get_byte_enable_length(), 4U);
  return enables == nullptr || (count > 0 && std::count(enables, enables + count, TLM_BYTE_ENABLED) == count);
}

}  // namespace

tlm::tlm_response_status check_register_access(const tlm::tlm_generic_payload& payload,
                                               std::uint32_t features) {
  const Permissions permissions = permissions_at(payload.get_address(), features);
  if (!permissions.read && !permissions.write) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return tlm::TLM_OK_RESPONSE;
  if (!(payload.is_read() ? permissions.read : permissions.write)) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  const unsigned width = payload.get_streaming_width();
  if (payload.get_data_length() != 4 || (width != 0 && width < 4)) return tlm::TLM_BURST_ERROR_RESPONSE;
  if (!enables_whole_word(payload)) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  return payload.get_data_ptr() != nullptr ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;
}

bool can_peek(std::uint64_t offset, std::uint32_t features) {
  return permissions_at(offset, features).read &&
         static_cast<hal::Register>(offset) != hal::Register::data_high;
}

}  // namespace lightloom::adapters

#pragma once

#include <cstdint>

#include "lightloom/kernels/hal/nic_registers.h"

namespace lightloom::hal {

/// Byte offsets of the NIC's 32-bit registers. See docs/datasheets/network-interface.md.
enum class Register : std::uint32_t {
  node = LIGHTLOOM_REG_NODE,
  nodes = LIGHTLOOM_REG_NODES,
  features = LIGHTLOOM_REG_FEATURES,
  irq_pending = LIGHTLOOM_REG_IRQ_PENDING,
  irq_enable = LIGHTLOOM_REG_IRQ_ENABLE,
  error_status = LIGHTLOOM_REG_ERROR_STATUS,
  error_peer = LIGHTLOOM_REG_ERROR_PEER,
  context = LIGHTLOOM_REG_CONTEXT,

  slot_control = LIGHTLOOM_REG_SLOT_CONTROL,
  slot = LIGHTLOOM_REG_SLOT,
  slot_window = LIGHTLOOM_REG_SLOT_WINDOW,
  word_bytes = LIGHTLOOM_REG_WORD_BYTES,
  data_low = LIGHTLOOM_REG_DATA_LOW,
  data_high = LIGHTLOOM_REG_DATA_HIGH,
  label = LIGHTLOOM_REG_LABEL,
  send = LIGHTLOOM_REG_SEND,
  listen = LIGHTLOOM_REG_LISTEN,
  take = LIGHTLOOM_REG_TAKE,
  table_address = LIGHTLOOM_REG_TABLE_ADDRESS,
  table_steps = LIGHTLOOM_REG_TABLE_STEPS,
  cells_address = LIGHTLOOM_REG_CELLS_ADDRESS,
  bad_frames = LIGHTLOOM_REG_BAD_FRAMES,

  peer = LIGHTLOOM_REG_PEER,
  tag = LIGHTLOOM_REG_TAG,
  address = LIGHTLOOM_REG_ADDRESS,
  length = LIGHTLOOM_REG_LENGTH,
  command = LIGHTLOOM_REG_COMMAND,
  message_status = LIGHTLOOM_REG_MESSAGE_STATUS,
  sends_pending = LIGHTLOOM_REG_SENDS_PENDING,
  receives_pending = LIGHTLOOM_REG_RECEIVES_PENDING,

  // Exchanges. See docs/reference/bsp.md.
  inbox_messages = LIGHTLOOM_REG_INBOX_MESSAGES,
  inbox_ready = LIGHTLOOM_REG_INBOX_READY,
  inbox_bytes = LIGHTLOOM_REG_INBOX_BYTES,
  inbox_missing = LIGHTLOOM_REG_INBOX_MISSING,
  inbox_quiet = LIGHTLOOM_REG_INBOX_QUIET,
  late_bytes = LIGHTLOOM_REG_LATE_BYTES,
  votes = LIGHTLOOM_REG_VOTES,
  abort = LIGHTLOOM_REG_ABORT,

  retransmissions = LIGHTLOOM_REG_RETRANSMISSIONS,
  crc_errors = LIGHTLOOM_REG_CRC_ERRORS,
  failed_sends = LIGHTLOOM_REG_FAILED_SENDS,
  failed_receives = LIGHTLOOM_REG_FAILED_RECEIVES,
};

inline constexpr std::uint32_t first_slot_register = LIGHTLOOM_REG_SLOT_CONTROL;
inline constexpr std::uint32_t first_message_register = LIGHTLOOM_REG_PEER;

/// Bit numbers in `irq_pending` and `irq_enable`.
enum class Irq : std::uint32_t {
  slot = LIGHTLOOM_IRQ_SLOT_BIT,
  table_done = LIGHTLOOM_IRQ_TABLE_DONE_BIT,
  message = LIGHTLOOM_IRQ_MESSAGE_BIT,
  error = LIGHTLOOM_IRQ_ERROR_BIT,
};
inline constexpr std::uint32_t irq_count = 4;
constexpr std::uint32_t mask_of(Irq irq) { return 1U << static_cast<std::uint32_t>(irq); }

namespace feature {
inline constexpr std::uint32_t slots = LIGHTLOOM_FEATURE_SLOTS;
inline constexpr std::uint32_t offload = LIGHTLOOM_FEATURE_OFFLOAD;
inline constexpr std::uint32_t messages = LIGHTLOOM_FEATURE_MESSAGES;
}  // namespace feature

/// Values of `context`.
namespace context {
constexpr std::uint32_t of(std::uint8_t number, std::uint8_t stream) {
  return std::uint32_t{stream} << LIGHTLOOM_CONTEXT_STREAM_SHIFT | number;
}
inline constexpr std::uint32_t reports_errors = LIGHTLOOM_CONTEXT_REPORTS_ERRORS;
}  // namespace context

namespace error {
inline constexpr std::uint32_t send_failed = LIGHTLOOM_ERROR_SEND_FAILED;
inline constexpr std::uint32_t receive_failed = LIGHTLOOM_ERROR_RECEIVE_FAILED;
inline constexpr std::uint32_t frame_corrupt = LIGHTLOOM_ERROR_FRAME_CORRUPT;
inline constexpr std::uint32_t frame_missing = LIGHTLOOM_ERROR_FRAME_MISSING;
}  // namespace error

namespace slot_control {
inline constexpr std::uint32_t ready = LIGHTLOOM_SLOT_CONTROL_READY;
inline constexpr std::uint32_t run_table = LIGHTLOOM_SLOT_CONTROL_RUN_TABLE;
}  // namespace slot_control

/// The channel number that makes `send` transmit on all channels.
inline constexpr std::uint16_t all_channels = LIGHTLOOM_ALL_CHANNELS;

namespace command {
inline constexpr std::uint32_t send = LIGHTLOOM_COMMAND_SEND;
inline constexpr std::uint32_t receive = LIGHTLOOM_COMMAND_RECEIVE;
inline constexpr std::uint32_t probe = LIGHTLOOM_COMMAND_PROBE;
inline constexpr std::uint32_t barrier = LIGHTLOOM_COMMAND_BARRIER;
inline constexpr std::uint32_t stage = LIGHTLOOM_COMMAND_STAGE;
inline constexpr std::uint32_t unstage = LIGHTLOOM_COMMAND_UNSTAGE;
inline constexpr std::uint32_t open_inbox = LIGHTLOOM_COMMAND_OPEN_INBOX;
inline constexpr std::uint32_t post = LIGHTLOOM_COMMAND_POST;
inline constexpr std::uint32_t post_staged = LIGHTLOOM_COMMAND_POST_STAGED;
inline constexpr std::uint32_t exchange = LIGHTLOOM_COMMAND_EXCHANGE;
inline constexpr std::uint32_t cancel_receive = LIGHTLOOM_COMMAND_CANCEL_RECEIVE;
}  // namespace command

namespace message_status {
inline constexpr std::uint32_t can_send = LIGHTLOOM_STATUS_CAN_SEND;
inline constexpr std::uint32_t can_receive = LIGHTLOOM_STATUS_CAN_RECEIVE;
inline constexpr std::uint32_t found = LIGHTLOOM_STATUS_FOUND;
inline constexpr std::uint32_t in_barrier = LIGHTLOOM_STATUS_IN_BARRIER;
}  // namespace message_status

/// The header that precedes each message in an inbox. Messages are padded to a multiple of 8 bytes.
struct Envelope {
  std::uint32_t source = 0;
  std::uint32_t tag = 0;
  std::uint32_t bytes = 0;
  std::uint32_t unused = 0;
};
constexpr std::uint64_t padded(std::uint64_t bytes) { return (bytes + 7) / 8 * 8; }

/// Values of `abort`.
enum class Abort : std::uint32_t {
  outbox_full,
  log_full,
  no_such_node,
  outside_area,
  too_many_areas,
  no_message
};

}  // namespace lightloom::hal

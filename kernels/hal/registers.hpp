#pragma once

#include <cstdint>

namespace lightloom::hal {

/// Byte offsets of the network interface's 32-bit registers. docs/network-interface.md is the datasheet.
enum class Register : std::uint32_t {
  node = 0x00,
  nodes = 0x04,
  features = 0x08,
  irq_pending = 0x0c,
  irq_enable = 0x10,

  slot_control = 0x20,
  slot = 0x24,
  slot_window = 0x28,
  word_bytes = 0x2c,
  data_low = 0x30,
  data_high = 0x34,
  label = 0x38,
  send = 0x3c,
  listen = 0x40,
  take = 0x44,
  table_address = 0x48,
  table_steps = 0x4c,
  cells_address = 0x50,

  peer = 0x80,
  tag = 0x84,
  address = 0x88,
  length = 0x8c,
  command = 0x90,
  message_status = 0x94,
  sends_pending = 0x98,
  receives_pending = 0x9c,

  // Exchanges, which docs/bsp.md describes.
  inbox_messages = 0xa0,
  inbox_ready = 0xa4,
  inbox_bytes = 0xa8,
  inbox_missing = 0xac,
  inbox_quiet = 0xb0,
  late_bytes = 0xb4,
  votes = 0xb8,
  abort = 0xbc,
};

inline constexpr std::uint32_t first_slot_register = 0x20;
inline constexpr std::uint32_t first_message_register = 0x80;

/// Bit numbers in `irq_pending` and `irq_enable`.
enum class Irq : std::uint32_t { slot, table_done, message };
inline constexpr std::uint32_t irq_count = 3;
constexpr std::uint32_t mask_of(Irq irq) { return 1U << static_cast<std::uint32_t>(irq); }

namespace feature {
inline constexpr std::uint32_t slots = 1U << 0;
inline constexpr std::uint32_t offload = 1U << 1;
inline constexpr std::uint32_t messages = 1U << 2;
}  // namespace feature

namespace slot_control {
inline constexpr std::uint32_t ready = 1;
inline constexpr std::uint32_t run_table = 2;
}  // namespace slot_control

/// In `send`, the channel that stands for all of them.
inline constexpr std::uint16_t all_channels = 0xffff;

namespace command {
inline constexpr std::uint32_t send = 1;
inline constexpr std::uint32_t receive = 2;
inline constexpr std::uint32_t probe = 3;
inline constexpr std::uint32_t barrier = 4;
inline constexpr std::uint32_t stage = 5;
inline constexpr std::uint32_t unstage = 6;
inline constexpr std::uint32_t open_inbox = 7;
inline constexpr std::uint32_t post = 8;
inline constexpr std::uint32_t post_staged = 9;
inline constexpr std::uint32_t exchange = 10;
}  // namespace command

namespace message_status {
inline constexpr std::uint32_t can_send = 1U << 0;
inline constexpr std::uint32_t can_receive = 1U << 1;
inline constexpr std::uint32_t found = 1U << 2;
inline constexpr std::uint32_t in_barrier = 1U << 3;
}  // namespace message_status

/// What precedes each message in an inbox. The next envelope follows at a multiple of 8 bytes.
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

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::core {

/// Optional memory that a fabric provides for each node, at the far end of the node's host link. Addresses
/// are those of the node's own memory.
class NodeBuffer {
 public:
  /// Copies as much of the data as fits, using the link while it is idle. Replaces data staged at that
  /// address.
  virtual void stage(std::uint64_t address, std::span<const std::byte> data) = 0;
  virtual void unstage() = 0;
  /// Reads staged data for a packet, and returns how many bytes have yet to cross the link. Returns
  /// std::nullopt unless the whole range was staged.
  virtual std::optional<std::uint32_t> read_staged(std::uint64_t address, std::span<std::byte> into) = 0;
  /// Sends a held packet over the link to the node, and returns its arrival time.
  virtual Time bring_down(const Packet& packet) = 0;

 protected:
  ~NodeBuffer() = default;
};

/// The meaning of the bits of PacketHeader::fabric_state on a fabric that has NodeBuffers. The sender sets
/// the first two flags, and the fabric sets `held`.
enum class BufferFlag : std::uint32_t {
  staged = 0x1,      ///< The payload is already in the source's buffer.
  may_hold = 0x100,  ///< The destination's buffer may keep the packet instead of forwarding it to the node.
  held = 0x10000,    ///< The packet is in the destination's buffer until NodeBuffer::bring_down.
};

inline bool has_flag(const PacketHeader& packet, BufferFlag flag) {
  return (packet.fabric_state & static_cast<std::uint64_t>(flag)) != 0;
}

inline void set_flag(PacketHeader& packet, BufferFlag flag, bool value = true) {
  const auto mask = static_cast<std::uint64_t>(flag);
  packet.fabric_state = value ? packet.fabric_state | mask : packet.fabric_state & ~mask;
}

}  // namespace lightloom::core

#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include "lightloom/models/core/deprecated_packet_flags.hpp"
#include "lightloom/models/core/time.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::core {

class PacketPool;

/// The components of a packet's latency that the fabric measures. The remainder is queueing delay.
struct Delays {
  Time arbitration = 0;    ///< From reaching the head of the queue to the start of transmission.
  Time serialisation = 0;  ///< From the first bit to the last, including guard time and framing.
  Time flight = 0;         ///< Propagation through fibres, wires and routers.
};

struct PacketHeader {
  std::uint64_t id = 0;
  NodeId source = 0;
  NodeId destination = 0;  ///< Unused in the frames of a fixed schedule.
  std::uint32_t tag = 0;
  std::uint32_t word_bytes = 0;  ///< Word size of a scheduled frame; 0 for a message segment.
  std::uint64_t handle = 0;      ///< Belongs to the sender; a fabric must not change it.
  Time injected = 0;
  Delays delays;
  /// The CRC of the payload as sent. To save time, it is computed only when the payload is about to be
  /// corrupted.
  std::optional<std::uint32_t> sent_crc;
  /// One word, initially 0, whose meaning the fabric defines.
  LIGHTLOOM_WITH_RELEASED_PACKET_FLAGS(std::uint64_t fabric_state = 0);
  std::uint8_t service = 0;   ///< Which user of a FabricMultiplexer sent the packet.
  bool has_collided = false;  ///< The CRC check then fails without being computed.
  /// The length of a size-only packet, whose `payload` is empty. See Fabric::carries_size_only_packets.
  std::uint32_t omitted_bytes = 0;
};

/// A frame of a fixed schedule, or a segment of a message.
class Packet : public PacketHeader {
 public:
  explicit Packet(PacketPool& pool) : pool_(pool) {}

  std::vector<std::byte> payload;

  /// The length of the payload on the wire.
  std::size_t size() const { return payload.size() + omitted_bytes; }
  /// The receiver's CRC check.
  bool intact() const { return !sent_crc || (!has_collided && *sent_crc == payload_crc()); }
  std::uint32_t payload_crc() const;

  /// Returns a word of a scheduled frame, little-endian and sign-extended, or 0 if `index` is past the end.
  std::int64_t word(std::size_t index) const;
  void append_word(std::int64_t value);

 private:
  friend void intrusive_ptr_add_ref(Packet* packet) { ++packet->references_; }
  friend void intrusive_ptr_release(Packet* packet);

  PacketPool& pool_;
  std::uint32_t references_ = 0;
};

using PacketPtr = boost::intrusive_ptr<Packet>;

/// Allocates and recycles packets. The pool must outlive them.
class PacketPool {
 public:
  PacketPtr make();
  /// Returns a copy that records the original's CRC. Errors go into a copy because the original may be
  /// shared.
  PacketPtr unshared_copy(const Packet& original);
  LIGHTLOOM_RENAMED_TO(unshared_copy) PacketPtr copy_to_damage(const Packet& original) {
    return unshared_copy(original);
  }
  /// Returns a copy with every bit inverted and a failing CRC, to model a collision.
  PacketPtr corrupted_copy(const Packet& original);
  LIGHTLOOM_RENAMED_TO(corrupted_copy) PacketPtr garble(const Packet& original) {
    return corrupted_copy(original);
  }

 private:
  friend void intrusive_ptr_release(Packet* packet);

  PacketPtr copy_of(const Packet& original);

  std::deque<Packet> packets_;
  std::vector<Packet*> free_;
};

inline void intrusive_ptr_release(Packet* packet) {
  if (--packet->references_ == 0) packet->pool_.free_.push_back(packet);
}

}  // namespace lightloom::core

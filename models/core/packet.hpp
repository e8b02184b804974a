#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include "lightloom/models/core/time.hpp"

namespace lightloom::core {

class PacketPool;

/// What a fabric adds to a packet's latency. The rest of the latency is queueing.
struct Delays {
  Time arbitration = 0;    ///< From being first in its queue to starting to leave.
  Time serialisation = 0;  ///< From its first bit to its last, with guard time and framing.
  Time flight = 0;         ///< Through fibres, wires and routers.
};

struct PacketHeader {
  std::uint64_t id = 0;
  NodeId source = 0;
  NodeId destination = 0;  ///< The frames of a fixed schedule have none.
  std::uint32_t tag = 0;
  std::uint32_t word_bytes = 0;    ///< The size of a scheduled frame's words; 0 for a message's segment.
  std::uint64_t handle = 0;        ///< The sender's own; a fabric leaves it alone.
  std::uint64_t fabric_state = 0;  ///< Belongs to the fabric, such as for a routing algorithm's state.
  Time injected = 0;
  Delays delays;
  /// The CRC of the payload as sent. It is worked out only when the payload is about to be damaged.
  std::optional<std::uint32_t> sent_crc;

  // For a fabric with a NodeBuffer at each node.
  bool staged = false;    ///< The payload is in the source's buffer already.
  bool may_hold = false;  ///< The packet may end in the destination's buffer.
  bool held = false;      ///< It did, and stays there until NodeBuffer::bring_down.
};

/// A frame of a fixed schedule, or a segment of a message.
class Packet : public PacketHeader {
 public:
  explicit Packet(PacketPool& pool) : pool_(pool) {}

  std::vector<std::byte> payload;

  /// The receiver's CRC check.
  bool intact() const { return !sent_crc || *sent_crc == payload_crc(); }
  std::uint32_t payload_crc() const;

  /// A scheduled frame's word, which is little-endian and sign-extended. 0 past the end.
  std::int64_t word(std::size_t index) const;
  void append_word(std::int64_t value);

 private:
  friend void intrusive_ptr_add_ref(Packet* packet) { ++packet->references_; }
  friend void intrusive_ptr_release(Packet* packet);

  PacketPool& pool_;
  std::uint32_t references_ = 0;
};

using PacketPtr = boost::intrusive_ptr<Packet>;

/// Outlives its packets.
class PacketPool {
 public:
  PacketPtr make();
  /// A copy to be damaged, which remembers the original's CRC. Others may still hold the original.
  PacketPtr copy_to_damage(const Packet& original);
  /// A copy whose every bit is spoilt, as by a collision.
  PacketPtr garble(const Packet& original);

 private:
  friend void intrusive_ptr_release(Packet* packet);

  std::deque<Packet> packets_;
  std::vector<Packet*> free_;
};

inline void intrusive_ptr_release(Packet* packet) {
  if (--packet->references_ == 0) packet->pool_.free_.push_back(packet);
}

}  // namespace lightloom::core

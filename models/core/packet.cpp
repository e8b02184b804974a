#include "lightloom/models/core/packet.hpp"

#include <boost/crc.hpp>

namespace lightloom::core {

std::uint32_t Packet::payload_crc() const {
  boost::crc_32_type crc;
  crc.process_bytes(payload.data(), payload.size());
  return crc.checksum();
}

std::int64_t Packet::word(std::size_t index) const {
  if (word_bytes == 0 || (index + 1) * word_bytes > payload.size()) return 0;
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < word_bytes; ++byte) {
    bits = bits >> 8 | std::to_integer<std::uint64_t>(payload[index * word_bytes + byte]) << 56;
  }
  return static_cast<std::int64_t>(bits) >> (64 - 8 * word_bytes);
}

void Packet::append_word(std::int64_t value) {
  for (std::size_t byte = 0; byte < word_bytes; ++byte)
    payload.push_back(static_cast<std::byte>(value >> 8 * byte));
}

PacketPtr PacketPool::make() {
  if (free_.empty()) {
    // A packet is freed in a destructor, which must not run out of memory.
    if (free_.capacity() <= packets_.size()) free_.reserve(2 * packets_.size() + 1);
    return &packets_.emplace_back(*this);
  }
  Packet* packet = free_.back();
  free_.pop_back();
  static_cast<PacketHeader&>(*packet) = {};
  packet->payload.clear();
  return packet;
}

PacketPtr PacketPool::copy_of(const Packet& original) {
  PacketPtr copy = make();
  static_cast<PacketHeader&>(*copy) = original;
  copy->payload = original.payload;
  return copy;
}

PacketPtr PacketPool::unshared_copy(const Packet& original) {
  PacketPtr copy = copy_of(original);
  if (!copy->sent_crc) copy->sent_crc = original.payload_crc();
  return copy;
}

PacketPtr PacketPool::corrupted_copy(const Packet& original) {
  PacketPtr copy = copy_of(original);
  for (std::byte& byte : copy->payload) byte = ~byte;
  copy->sent_crc = original.sent_crc.value_or(0);
  copy->has_collided = true;
  return copy;
}

}  // namespace lightloom::core

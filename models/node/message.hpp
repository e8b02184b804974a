#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::node {

struct Message {
  core::NodeId source = 0;
  core::NodeId destination = 0;
  std::uint32_t bytes = 0;
  std::uint32_t tag = 0;
  /// Latency counts from here, so a sender that had to wait for room gives its earlier time.
  core::Time created = 0;
  /// The two ends' own notes, such as a buffer's address.
  std::uint64_t sender_note = 0;
  std::uint64_t receiver_note = 0;
  bool counts_in_latency = true;
  /// For a message to an inbox, the number of its exchange, from 1.
  std::uint32_t exchange = 0;
  bool staged = false;  ///< Its bytes come from the source's core::NodeBuffer, if they are there.
};

/// A node's end of the message service. The service streams the data through `fetch` and `store`, and
/// holds only the segments in flight. A client may call the service from any of these.
class MessageClient {
 public:
  /// Gives the message's bytes from `offset` on.
  virtual void fetch(const Message& message, std::uint32_t offset, std::span<std::byte> into) = 0;
  /// The last byte has been fetched.
  virtual void sent(const Message& /*message*/) {}
  /// One of this node's messages has been acknowledged, so there is room for another.
  virtual void room_freed(core::NodeId /*node*/) {}

  /// The next message from its source has begun to arrive. It waits for MessageService::accept.
  virtual void announced(const Message& message) = 0;
  virtual void store(const Message& message, std::uint32_t offset, std::span<const std::byte> from) = 0;
  /// All of it is stored. `arrival` is when its last bit came.
  virtual void delivered(const Message& message, core::Time arrival) = 0;

  virtual void barrier_passed(core::NodeId /*node*/) {}

  /// The service calls these two. A client that uses a core::NodeBuffer needs the packets themselves.
  virtual void fetch_packet(const Message& message, std::uint32_t offset, core::Packet& packet) {
    fetch(message, offset, packet.payload);
  }
  virtual void store_packet(const Message& message, std::uint32_t offset, const core::PacketPtr& packet) {
    store(message, offset, packet->payload);
  }

 protected:
  ~MessageClient() = default;
};

}  // namespace lightloom::node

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
  /// Latency is measured from this time, so it includes any wait for space in the send queue.
  core::Time created = 0;
  /// User data for the sender and the receiver, such as a buffer address.
  std::uint64_t sender_note = 0;
  std::uint64_t receiver_note = 0;
  bool counts_in_latency = true;
  /// For a message to an inbox, the number of its exchange, starting at 1. Otherwise 0.
  std::uint32_t exchange = 0;
  bool staged = false;  ///< Read the data from the source's core::NodeBuffer if it was staged there.
  /// Each stream between two nodes has its own order and window, so one does not hold up another.
  std::uint8_t stream = 0;
  /// The sender is told the outcome through MessageClient::confirmed, and a loss is not a fault.
  bool wants_confirmation = false;
  /// Only the length matters: the sender's client is not asked for data, and the packets may have none.
  bool size_only = false;
};

/// A node's endpoint of the message service. The service streams data through `fetch` and `store`, and
/// buffers only the segments in flight. A client may call the service from any of these callbacks.
class MessageClient {
 public:
  /// Copies the message's bytes, starting at `offset`, into `into`.
  virtual void fetch(const Message& message, std::uint32_t offset, std::span<std::byte> into) = 0;
  /// The last byte has been fetched.
  virtual void sent(const Message& /*message*/) {}
  /// For a message that wants confirmation: every packet has arrived, or has run out of retries.
  virtual void confirmed(const Message& /*message*/, bool /*arrived*/) {}
  /// One of this node's messages has been acknowledged, which frees an entry in its send queue.
  virtual void room_freed(core::NodeId /*node*/) {}

  /// The next message from `message.source` has begun to arrive, and waits for MessageService::accept.
  virtual void announced(const Message& message) = 0;
  virtual void store(const Message& message, std::uint32_t offset, std::span<const std::byte> from) = 0;
  /// The whole message has been stored. `arrival` is the arrival time of its last bit.
  virtual void delivered(const Message& message, core::Time arrival) = 0;
  /// Called in place of `delivered` for an accepted message that has lost a packet.
  virtual void dropped(const Message& /*message*/) {}

  /// True if a receiver would mistake the next message for one that was dropped. The service then drops only
  /// the messages that want confirmation.
  virtual bool needs_every_message() const { return false; }

  /// Tells the sender that one of its messages will never be delivered.
  virtual void abandoned(const Message& /*message*/) {}

  virtual void barrier_passed(core::NodeId /*node*/) {}

  /// The service calls these two. Override them to access the packets, as a core::NodeBuffer requires.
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

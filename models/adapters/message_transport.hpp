#pragma once

#include <vector>

#include "lightloom/models/adapters/attachment.hpp"
#include "lightloom/models/adapters/event_queue.hpp"
#include "lightloom/models/core/fabric_multiplexer.hpp"

namespace lightloom::adapters {

/// Sends byte strings between nodes through the message service, and reports the outcome to the sender.
class MessageTransport final : core::FabricProxy, core::PacketSink, node::MessageClient {
 public:
  using Bytes = std::vector<std::byte>;
  /// `arrived` is false if the message was dropped because its path failed.
  using Done = std::function<void(bool arrived)>;

  MessageTransport(EventQueue& events, const Medium& medium);

  /// Calls `done` from the event queue. Messages between one pair of nodes arrive in order.
  void carry(core::NodeId source, core::NodeId destination, Bytes bytes, Done done);

 private:
  void send_waiting(core::NodeId source);
  void finish(std::uint32_t transfer, bool arrived);

  void fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) override;
  void sent(const node::Message& message) override { payloads_.take(message.sender_note); }
  void room_freed(core::NodeId node) override { send_waiting(node); }
  void announced(const node::Message& message) override;
  void store(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<const std::byte> /*from*/) override {}
  void delivered(const node::Message& message, core::Time /*arrival*/) override { finish(message.tag, true); }

  // The message service counts the messages that it drops, but does not identify them. This class therefore
  // sits between the service and the fabric, where it can see which packet raised the count.
  void arrived_at(core::NodeId node, core::PacketPtr packet) override;
  void arrived(core::PacketPtr packet) override;
  void lost(core::PacketPtr packet, const std::string& reason) override;
  void no_path(core::PacketPtr packet, const std::string& reason) override;
  /// Calls `notify_service`, and fails the transfer if the service then drops its message.
  void watch_for_drop(std::uint32_t transfer, const auto& notify_service);

  EventQueue& events_;
  core::Context& context_;
  node::MessageService service_;
  /// Per source: messages that wait for space in the send queue.
  std::vector<core::Fifo<node::Message>> waiting_;
  core::Pool<Bytes> payloads_;  ///< Indexed by Message::sender_note.
  core::Pool<Done> callbacks_;  ///< Indexed by Message::tag.
};

}  // namespace lightloom::adapters

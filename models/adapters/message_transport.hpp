#pragma once

#include <vector>

#include "lightloom/models/adapters/attachment.hpp"
#include "lightloom/models/adapters/event_queue.hpp"

namespace lightloom::adapters {

/// Carries strings of bytes between nodes by the message service, and tells the sender what came of each.
class MessageTransport final : core::Fabric, core::PacketSink, node::MessageClient {
 public:
  using Bytes = std::vector<std::byte>;
  /// False if the path went down.
  using Done = std::function<void(bool arrived)>;

  MessageTransport(EventQueue& events, const Medium& medium);

  /// `done` runs from the event queue. The bytes of one pair arrive in order.
  void carry(core::NodeId source, core::NodeId destination, Bytes bytes, Done done);

 private:
  void send_waiting(core::NodeId source);
  void finish(std::uint32_t errand, bool arrived);

  void fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) override;
  void sent(const node::Message& message) override { contents_.take(message.sender_note); }
  void room_freed(core::NodeId node) override { send_waiting(node); }
  void announced(const node::Message& message) override;
  void store(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<const std::byte> /*from*/) override {}
  void delivered(const node::Message& message, core::Time /*arrival*/) override { finish(message.tag, true); }

  // The service counts the messages that it gives up on, but does not name them. Standing between it and the
  // fabric, the courier sees which packet raised the count.
  core::NodeId nodes() const override { return fabric_.nodes(); }
  std::uint32_t payload_bytes() const override { return fabric_.payload_bytes(); }
  void inject(core::PacketPtr packet) override { fabric_.inject(std::move(packet)); }
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override {
    return fabric_.reply_delay(source, destination);
  }
  std::vector<core::ResourceUse> usage() const override { return fabric_.usage(); }
  void arrived_at(core::NodeId node, core::PacketPtr packet) override;
  void arrived(core::PacketPtr packet) override;
  void lost(core::PacketPtr packet, const std::string& reason) override;
  /// Calls `tell_service`, and ends the errand if the service then gives up on it.
  void watch_for_drop(std::uint32_t errand, const auto& tell_service);

  EventQueue& events_;
  core::Context& context_;
  core::Fabric& fabric_;
  node::MessageService service_;
  std::vector<core::Fifo<node::Message>> waiting_;  ///< For room in each sender's queue.
  core::Pool<Bytes> contents_;                      ///< By a message's `sender_note`.
  core::Pool<Done> errands_;                        ///< By its tag.
};

}  // namespace lightloom::adapters

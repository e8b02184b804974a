#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "lightloom/models/node/message_exchange.hpp"

namespace lightloom::node {

/// The part of a NIC that exposes the message service through registers and DMA.
class MessageUnit final : MessageClient {
 public:
  MessageUnit(InterfaceBus& bus, MessageService& service, core::Time processor_cycle = 1000);

  std::uint32_t read(hal::Register source);
  void write(hal::Register target, std::uint32_t value);

  /// The lowest-numbered source for which a posted receive is still unmatched.
  std::optional<core::NodeId> awaited_source() const;

 private:
  struct Buffer {
    std::uint32_t address;
    std::uint32_t bytes;
    NicContext owner;
  };
  using SourceAndStream = std::pair<core::NodeId, std::uint8_t>;

  void run(std::uint32_t command);
  void post_send(std::uint32_t command);
  void enter_barrier(std::uint32_t command);
  void abort(std::uint32_t reason);
  void post_receive();
  void cancel_receive();
  void probe();
  void end_send(NicContext owner);
  void end_receive(NicContext owner);
  void place(const Message& message, Buffer buffer);
  bool can_receive() const { return receives_pending_ < service_.config().queue_messages; }

  void fetch(const Message& message, std::uint32_t offset, std::span<std::byte> into) override;
  void sent(const Message& message) override;
  void confirmed(const Message& message, bool arrived) override;
  void room_freed(core::NodeId node) override;
  void announced(const Message& message) override;
  void store(const Message& message, std::uint32_t offset, std::span<const std::byte> from) override;
  void delivered(const Message& message, core::Time arrival) override;
  void dropped(const Message& message) override;
  bool needs_every_message() const override { return true; }
  void barrier_passed(core::NodeId node) override;
  void fetch_packet(const Message& message, std::uint32_t offset, core::Packet& packet) override;
  void store_packet(const Message& message, std::uint32_t offset, const core::PacketPtr& packet) override;

  InterfaceBus& bus_;
  MessageService& service_;
  MessageExchange exchange_;
  std::multimap<SourceAndStream, Buffer> posted_;
  /// Messages with no matching receive, oldest first; at most one per source and stream.
  std::vector<Message> unexpected_;
  std::uint32_t peer_ = 0;
  std::uint32_t tag_ = 0;
  std::uint32_t address_ = 0;
  std::uint32_t length_ = 0;
  std::uint32_t receives_pending_ = 0;  ///< Of all contexts.
  std::uint32_t failed_sends_ = 0;
  std::uint32_t failed_receives_ = 0;
  bool found_ = false;
  bool in_barrier_ = false;
  bool queue_filled_ = false;
  bool in_command_ = false;  ///< Set during a command: work that completes immediately raises no interrupt.
};

}  // namespace lightloom::node

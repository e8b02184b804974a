#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lightloom/models/core/node_buffer.hpp"
#include "lightloom/models/node/interface_bus.hpp"
#include "lightloom/models/node/message_service.hpp"

namespace lightloom::node {

/// The part of a message unit that supports bulk-synchronous programs: staging, an inbox for messages from
/// any source, and a barrier that waits for those messages. See docs/reference/bsp.md.
class MessageExchange {
 public:
  MessageExchange(InterfaceBus& bus, MessageService& service, core::Time processor_cycle);

  /// Returns std::nullopt for a register that belongs to another unit.
  std::optional<std::uint32_t> read(hal::Register source) const;

  void stage(std::uint32_t address, std::uint32_t bytes);
  void unstage();
  /// Begins the next exchange.
  void open(std::uint32_t address, std::uint32_t bytes);
  /// Enters the barrier as soon as all of this node's messages are acknowledged.
  void close(std::uint8_t vote);

  std::uint32_t number() const { return number_; }
  bool takes_posts() const { return phase_ == Phase::posting; }

  // The message unit forwards these MessageClient callbacks for the messages of an exchange.

  /// If the node's buffer has the packet's data, fills the packet and marks it as staged.
  void prepare(const Message& message, std::uint32_t offset, core::Packet& packet);
  void acknowledged();
  void announced(const Message& message);
  void store(const Message& message, std::uint32_t offset, const core::PacketPtr& packet);
  void delivered(const Message& message);
  void barrier_passed();

 private:
  enum class Phase : std::uint8_t { idle, posting, awaiting_acks, in_barrier };

  struct Slot {
    std::uint64_t address;
    /// Counts the message's delivery, plus each of its packets that is still held.
    std::uint32_t outstanding = 1;
  };
  struct HeldPacket {
    core::PacketPtr packet;
    std::uint64_t address;
    std::uint64_t slot;
  };

  void place(const Message& message);
  void write(std::uint64_t address, std::span<const std::byte> data);
  void store_held(std::uint64_t index);
  void count_down(std::uint64_t slot);

  InterfaceBus& bus_;
  MessageService& service_;
  core::NodeBuffer* buffer_;
  core::Time cycle_;
  Phase phase_ = Phase::idle;
  std::uint8_t vote_ = 0;
  std::uint32_t number_ = 0;

  std::vector<Message> early_;  ///< From nodes that are one exchange ahead; at most one per source.
  std::vector<Slot> slots_;
  std::vector<HeldPacket> held_;
  std::uint64_t inbox_address_ = 0;
  std::uint32_t inbox_size_ = 0;
  std::uint64_t inbox_used_ = 0;
  std::uint32_t ready_ = 0;
  std::uint32_t bytes_ = 0;
  std::uint32_t missing_ = 0;
  std::uint32_t late_ = 0;
  core::Time last_arrival_ = 0;
};

}  // namespace lightloom::node

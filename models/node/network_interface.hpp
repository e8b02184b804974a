#pragma once

#include <optional>

#include "lightloom/models/node/message_unit.hpp"
#include "lightloom/models/node/slot_unit.hpp"

namespace lightloom::node {

/// A node's network interface (NIC), with the registers of kernels/hal/registers.hpp.
class NetworkInterface {
 public:
  /// Set `slots` for a slot unit, `messages` for a message unit, or both.
  struct Config {
    core::NodeId nodes = 1;
    SlotClock* slots = nullptr;
    MessageService* messages = nullptr;
    bool offload = false;
    core::Time processor_cycle = 1000;
  };

  NetworkInterface(core::Context& context, core::NodeId node, Dma& dma, const Config& config);
  NetworkInterface(const NetworkInterface&) = delete;
  NetworkInterface& operator=(const NetworkInterface&) = delete;

  core::NodeId node() const { return bus_.node; }
  void connect(InterruptLine& line) { bus_.connect(line); }

  std::uint32_t read(hal::Register source);
  void write(hal::Register target, std::uint32_t value);
  /// Clears the interrupts and the writable registers, and stops a running slot table. Messages that have
  /// been posted still complete.
  void reset();

  std::optional<core::NodeId> awaited_source() const {
    return messages_ ? messages_->awaited_source() : std::nullopt;
  }

 private:
  void no_such_register(hal::Register name);

  InterfaceBus bus_;
  core::NodeId nodes_;
  bool offload_;
  std::optional<SlotUnit> slots_;
  std::optional<MessageUnit> messages_;
};

}  // namespace lightloom::node

#include "lightloom/models/node/network_interface.hpp"

#include <fmt/core.h>

namespace lightloom::node {
namespace {

bool in_message_unit(hal::Register name) {
  return static_cast<std::uint32_t>(name) >= hal::first_message_register;
}

bool in_slot_unit(hal::Register name) {
  return static_cast<std::uint32_t>(name) >= hal::first_slot_register && !in_message_unit(name);
}

}  // namespace

NetworkInterface::NetworkInterface(core::Context& context, core::NodeId node, Dma& dma, const Config& config)
    : bus_(context, node, dma), nodes_(config.nodes), offload_(config.offload) {
  if (config.slots != nullptr) slots_.emplace(bus_, *config.slots, config.processor_cycle);
  if (config.messages != nullptr) messages_.emplace(bus_, *config.messages, config.processor_cycle);
}

std::uint32_t NetworkInterface::read(hal::Register source) {
  if (slots_ && in_slot_unit(source)) return slots_->read(source);
  if (messages_ && in_message_unit(source)) return messages_->read(source);
  switch (source) {
    case hal::Register::node:
      return bus_.node;
    case hal::Register::nodes:
      return nodes_;
    case hal::Register::features:
      return (slots_ ? hal::feature::slots : 0) | (offload_ ? hal::feature::offload : 0) |
             (messages_ ? hal::feature::messages : 0);
    case hal::Register::irq_pending:
      return bus_.pending();
    case hal::Register::irq_enable:
      return bus_.enabled();
    case hal::Register::context:
      return bus_.selected.bits;
    case hal::Register::error_status:
      return bus_.registers_of(bus_.selected).error_status;
    case hal::Register::error_peer:
      return bus_.registers_of(bus_.selected).error_peer;
    default:
      no_such_register(source);
      return 0;
  }
}

void NetworkInterface::write(hal::Register target, std::uint32_t value) {
  if (slots_ && in_slot_unit(target)) return slots_->write(target, value);
  if (messages_ && in_message_unit(target)) return messages_->write(target, value);
  if (target == hal::Register::irq_pending) return bus_.clear(value);
  if (target == hal::Register::irq_enable) return bus_.enable(value);
  if (target == hal::Register::context) {
    bus_.selected = {value};
  } else if (target == hal::Register::error_status) {
    bus_.registers_of(bus_.selected).error_status &= ~value;
  } else {
    no_such_register(target);
  }
}

void NetworkInterface::reset() {
  using hal::Register;
  bus_.enable(0);
  bus_.clear(bus_.pending());
  bus_.selected = {};
  bus_.clear_errors();
  if (slots_) slots_->reset();
  if (!messages_) return;
  for (const Register name : {Register::peer, Register::tag, Register::address, Register::length})
    messages_->write(name, 0);
}

void NetworkInterface::no_such_register(hal::Register name) {
  bus_.misuse(
      fmt::format("used register {:#x}, which does not exist on its NIC or does not allow that access",
                  static_cast<std::uint32_t>(name)));
}

}  // namespace lightloom::node

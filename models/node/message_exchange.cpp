#include "lightloom/models/node/message_exchange.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

namespace lightloom::node {

MessageExchange::MessageExchange(InterfaceBus& bus, MessageService& service, core::Time processor_cycle)
    : bus_(bus), service_(service), buffer_(service.fabric().buffer(bus.node)), cycle_(processor_cycle) {}

std::optional<std::uint32_t> MessageExchange::read(hal::Register source) const {
  switch (source) {
    case hal::Register::inbox_messages:
      return static_cast<std::uint32_t>(slots_.size());
    case hal::Register::inbox_ready:
      return ready_;
    case hal::Register::inbox_bytes:
      return bytes_;
    case hal::Register::inbox_missing:
      return missing_;
    case hal::Register::inbox_quiet:
      return static_cast<std::uint32_t>(std::min<core::Time>((bus_.context.now() - last_arrival_) / cycle_,
                                                             std::numeric_limits<std::uint32_t>::max()));
    case hal::Register::late_bytes:
      return late_;
    case hal::Register::votes:
      return service_.votes(bus_.node);
    default:
      return std::nullopt;
  }
}

void MessageExchange::stage(std::uint32_t address, std::uint32_t bytes) {
  if (buffer_ == nullptr) return;
  // Copy in chunks, so that an invalid length faults before much host memory is allocated.
  constexpr std::uint64_t chunk_bytes = 1 << 20;
  std::vector<std::byte> data;
  for (std::uint64_t done = 0; done < bytes; done += chunk_bytes) {
    data.resize(std::min(chunk_bytes, bytes - done));
    if (!bus_.dma.read(address + done, data))
      return bus_.misuse(fmt::format("stages from {:#x}, outside its memory", address));
    for (core::Probe* probe : bus_.context.probes)
      probe->staged(bus_.context.now(), bus_.node, address + done, static_cast<std::uint32_t>(data.size()));
    buffer_->stage(address + done, data);
  }
}

void MessageExchange::unstage() {
  if (buffer_ == nullptr) return;
  for (core::Probe* probe : bus_.context.probes) probe->unstaged(bus_.context.now(), bus_.node);
  buffer_->unstage();
}

void MessageExchange::open(std::uint32_t address, std::uint32_t bytes) {
  if (phase_ != Phase::idle || ready_ < slots_.size())
    return bus_.misuse("opened an inbox before the last one was complete");
  phase_ = Phase::posting;
  ++number_;
  slots_.clear();
  held_.clear();
  inbox_address_ = address;
  inbox_size_ = bytes;
  inbox_used_ = ready_ = bytes_ = missing_ = late_ = 0;
  last_arrival_ = bus_.context.now();
  for (const Message& message : std::exchange(early_, {})) place(message);
}

void MessageExchange::close(std::uint8_t vote) {
  if (phase_ != Phase::posting) return bus_.misuse("began an exchange before opening its inbox");
  phase_ = Phase::awaiting_acks;
  vote_ = vote;
  acknowledged();
}

void MessageExchange::prepare(const Message& message, std::uint32_t offset, core::Packet& packet) {
  set_flag(packet, core::BufferFlag::may_hold);
  std::optional<std::uint32_t> late;
  if (message.staged && buffer_ != nullptr)
    late = buffer_->read_staged(message.sender_note + offset, packet.payload);
  set_flag(packet, core::BufferFlag::staged, late.has_value());
  late_ += late.value_or(static_cast<std::uint32_t>(packet.payload.size()));
}

void MessageExchange::acknowledged() {
  if (phase_ != Phase::awaiting_acks || !service_.all_acknowledged(bus_.node)) return;
  phase_ = Phase::in_barrier;
  service_.enter_barrier(bus_.node, vote_);
}

void MessageExchange::announced(const Message& message) {
  if (message.exchange == number_) return place(message);
  early_.push_back(message);
}

void MessageExchange::place(const Message& message) {
  const std::uint64_t address = inbox_address_ + inbox_used_;
  inbox_used_ += sizeof(hal::Envelope) + hal::padded(message.bytes);
  if (inbox_used_ > inbox_size_) {
    return bus_.misuse(
        fmt::format("has no space in its inbox of {} bytes for a message of {} bytes from node {}",
                    inbox_size_, message.bytes, message.source));
  }
  const hal::Envelope envelope{message.source, message.tag, message.bytes};
  write(address, std::as_bytes(std::span(&envelope, 1)));
  slots_.push_back({address + sizeof envelope});
  bytes_ += message.bytes;
  service_.accept(bus_.node, message.source, slots_.size() - 1);
}

void MessageExchange::store(const Message& message, std::uint32_t offset, const core::PacketPtr& packet) {
  Slot& slot = slots_[message.receiver_note];
  if (!has_flag(*packet, core::BufferFlag::held)) return write(slot.address + offset, packet->payload);
  held_.push_back({packet, slot.address + offset, message.receiver_note});
  ++slot.outstanding;
  missing_ += static_cast<std::uint32_t>(packet->payload.size());
}

void MessageExchange::delivered(const Message& message) {
  last_arrival_ = bus_.context.now();
  count_down(message.receiver_note);
}

void MessageExchange::barrier_passed() {
  if (phase_ != Phase::in_barrier) return;
  phase_ = Phase::idle;
  // Packets arrived interleaved from all sources. Send them to the host in the order in which it reads them.
  std::ranges::sort(held_, {}, &HeldPacket::address);
  for (std::size_t index = 0; index < held_.size(); ++index) {
    bus_.context.wheel.at<&MessageExchange::store_held>(buffer_->bring_down(*held_[index].packet), *this,
                                                        index);
  }
}

void MessageExchange::write(std::uint64_t address, std::span<const std::byte> data) {
  if (!bus_.dma.write(address, data))
    bus_.misuse(fmt::format("has an inbox at {:#x}, outside its memory", inbox_address_));
}

void MessageExchange::store_held(std::uint64_t index) {
  const HeldPacket held = std::move(held_[index]);
  write(held.address, held.packet->payload);
  missing_ -= static_cast<std::uint32_t>(held.packet->payload.size());
  count_down(held.slot);
}

void MessageExchange::count_down(std::uint64_t slot) {
  if (--slots_[slot].outstanding > 0) return;
  while (ready_ < slots_.size() && slots_[ready_].outstanding == 0) ++ready_;
  if (phase_ == Phase::idle) bus_.raise(hal::Irq::message);
}

}  // namespace lightloom::node

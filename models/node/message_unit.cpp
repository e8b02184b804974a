#include "lightloom/models/node/message_unit.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

namespace lightloom::node {
namespace {

// A message's two notes each hold a buffer's address in the low half, and its context in the high half.

std::uint64_t note_of(std::uint32_t address, NicContext owner) {
  return std::uint64_t{owner.bits} << 32 | address;
}
std::uint64_t address_in(std::uint64_t note) { return note & 0xffff'ffff; }
NicContext owner_in(std::uint64_t note) { return {static_cast<std::uint32_t>(note >> 32)}; }

}  // namespace

MessageUnit::MessageUnit(InterfaceBus& bus, MessageService& service, core::Time processor_cycle)
    : bus_(bus), service_(service), exchange_(bus, service, processor_cycle) {
  service.attach(bus.node, *this);
}

std::uint32_t MessageUnit::read(hal::Register source) {
  namespace status = hal::message_status;
  switch (source) {
    case hal::Register::peer:
      return peer_;
    case hal::Register::tag:
      return tag_;
    case hal::Register::address:
      return address_;
    case hal::Register::length:
      return length_;
    case hal::Register::message_status:
      return (service_.can_send(bus_.node) ? status::can_send : 0) |
             (can_receive() ? status::can_receive : 0) | (found_ ? status::found : 0) |
             (in_barrier_ ? status::in_barrier : 0);
    case hal::Register::sends_pending:
      return bus_.registers_of(bus_.selected).sends_pending;
    case hal::Register::receives_pending:
      return bus_.registers_of(bus_.selected).receives_pending;
    case hal::Register::retransmissions:
      return service_.errors_of(bus_.node).retransmissions;
    case hal::Register::crc_errors:
      return service_.errors_of(bus_.node).crc_errors;
    case hal::Register::failed_sends:
      return failed_sends_;
    case hal::Register::failed_receives:
      return failed_receives_;
    default:
      if (const std::optional<std::uint32_t> value = exchange_.read(source)) return *value;
      bus_.misuse(
          fmt::format("read register {:#x}, which cannot be read", static_cast<std::uint32_t>(source)));
      return 0;
  }
}

void MessageUnit::write(hal::Register target, std::uint32_t value) {
  switch (target) {
    case hal::Register::peer:
      peer_ = value;
      return;
    case hal::Register::tag:
      tag_ = value;
      return;
    case hal::Register::address:
      address_ = value;
      return;
    case hal::Register::length:
      length_ = value;
      return;
    case hal::Register::command:
      in_command_ = true;
      run(value);
      in_command_ = false;
      return;
    case hal::Register::abort:
      return abort(value);
    default:
      bus_.misuse(
          fmt::format("wrote register {:#x}, which cannot be written", static_cast<std::uint32_t>(target)));
  }
}

std::optional<core::NodeId> MessageUnit::awaited_source() const {
  if (posted_.empty()) return std::nullopt;
  return posted_.begin()->first.first;
}

void MessageUnit::run(std::uint32_t command) {
  const bool has_peer = command == hal::command::send || command == hal::command::receive ||
                        command == hal::command::post || command == hal::command::post_staged;
  if (has_peer && peer_ >= service_.nodes()) {
    return bus_.misuse(
        fmt::format("names node {} as its peer, but there are only {} nodes", peer_, service_.nodes()));
  }
  switch (command) {
    case hal::command::send:
    case hal::command::post:
    case hal::command::post_staged:
      return post_send(command);
    case hal::command::receive:
      return post_receive();
    case hal::command::cancel_receive:
      return cancel_receive();
    case hal::command::probe:
      return probe();
    case hal::command::barrier:
    case hal::command::exchange:
      return enter_barrier(command);
    case hal::command::stage:
      return exchange_.stage(address_, length_);
    case hal::command::unstage:
      return exchange_.unstage();
    case hal::command::open_inbox:
      return exchange_.open(address_, length_);
    default:
      bus_.misuse(fmt::format("gave the unknown command {}", command));
  }
}

void MessageUnit::enter_barrier(std::uint32_t command) {
  if (std::exchange(in_barrier_, true)) return bus_.misuse("entered a barrier that it has not yet left");
  if (command == hal::command::exchange) return exchange_.close(static_cast<std::uint8_t>(tag_));
  service_.enter_barrier(bus_.node);
}

void MessageUnit::abort(std::uint32_t reason) {
  constexpr std::array reasons{"overflowed its BSP outbox",
                               "took more supersteps than its BSP log can hold",
                               "named a node that does not exist",
                               "received a put or a get that lies outside a shared area",
                               "shared more areas than the BSP library allows",
                               "asked for a BSP message when none was left"};
  bus_.misuse(reason < reasons.size() ? reasons[reason] : fmt::format("aborted with code {}", reason));
}

void MessageUnit::post_send(std::uint32_t command) {
  if (!service_.can_send(bus_.node)) return bus_.misuse("posted a send to a full queue");
  Message message{bus_.node, peer_, length_, tag_, bus_.context.now(), address_};
  if (command == hal::command::send) {
    ++bus_.registers_of(bus_.selected).sends_pending;
    message.sender_note = note_of(address_, bus_.selected);
    message.stream = bus_.selected.stream();
    message.wants_confirmation = bus_.selected.reports_errors();
  } else {
    if (!exchange_.takes_posts()) return bus_.misuse("posted to an inbox before opening its own");
    message.exchange = exchange_.number();
    message.staged = command == hal::command::post_staged;
  }
  service_.send(message);
  queue_filled_ = !service_.can_send(bus_.node);
}

void MessageUnit::post_receive() {
  if (!can_receive()) return bus_.misuse("posted a receive to a full queue");
  ++receives_pending_;
  ++bus_.registers_of(bus_.selected).receives_pending;
  const SourceAndStream origin{peer_, bus_.selected.stream()};
  const Buffer buffer{address_, length_, bus_.selected};
  const auto waiting = std::ranges::find(unexpected_, origin, [](const Message& message) {
    return SourceAndStream{message.source, message.stream};
  });
  if (waiting == unexpected_.end()) {
    posted_.emplace(origin, buffer);
    return service_.note_awaited_source(bus_.node, awaited_source());
  }
  const Message message = *waiting;
  unexpected_.erase(waiting);
  place(message, buffer);
}

void MessageUnit::cancel_receive() {
  const auto [first, end] = posted_.equal_range({peer_, bus_.selected.stream()});
  for (auto posted = end; posted != first;) {
    if ((--posted)->second.owner.number() != bus_.selected.number()) continue;
    // Another task may be waiting for the space that this frees.
    if (!can_receive()) bus_.raise(hal::Irq::message);
    end_receive(posted_.extract(posted).mapped().owner);
    return service_.note_awaited_source(bus_.node, awaited_source());
  }
}

void MessageUnit::probe() {
  const auto match = std::ranges::find_if(unexpected_, [this](const Message& message) {
    return message.tag == tag_ && message.stream == bus_.selected.stream();
  });
  found_ = match != unexpected_.end();
  if (!found_) return;
  peer_ = match->source;
  length_ = match->bytes;
}

void MessageUnit::place(const Message& message, Buffer buffer) {
  if (message.bytes > buffer.bytes) {
    return bus_.misuse(fmt::format("gave a buffer of {} bytes for a message of {} bytes from node {}",
                                   buffer.bytes, message.bytes, message.source));
  }
  service_.accept(bus_.node, message.source, note_of(buffer.address, buffer.owner), message.stream);
}

void MessageUnit::fetch(const Message& message, std::uint32_t offset, std::span<std::byte> into) {
  const std::uint64_t address = address_in(message.sender_note) + offset;
  if (!bus_.dma.read(address, into))
    bus_.misuse(fmt::format("sends from {:#x}, outside its memory", address));
}

void MessageUnit::fetch_packet(const Message& message, std::uint32_t offset, core::Packet& packet) {
  if (message.exchange != 0) exchange_.prepare(message, offset, packet);
  if (!has_flag(packet, core::BufferFlag::staged)) fetch(message, offset, packet.payload);
}

void MessageUnit::store_packet(const Message& message, std::uint32_t offset, const core::PacketPtr& packet) {
  if (message.exchange != 0) return exchange_.store(message, offset, packet);
  store(message, offset, packet->payload);
}

void MessageUnit::sent(const Message& message) {
  if (message.exchange == 0 && !message.wants_confirmation) end_send(owner_in(message.sender_note));
}

void MessageUnit::confirmed(const Message& message, bool arrived) {
  const NicContext owner = owner_in(message.sender_note);
  end_send(owner);
  if (arrived) return;
  ++failed_sends_;
  bus_.raise_error(owner, hal::error::send_failed, message.destination);
  bus_.raise(hal::Irq::message);
}

void MessageUnit::end_send(NicContext owner) {
  if (--bus_.registers_of(owner).sends_pending == 0 && !in_command_) bus_.raise(hal::Irq::message);
}

void MessageUnit::end_receive(NicContext owner) {
  --receives_pending_;
  --bus_.registers_of(owner).receives_pending;
  if (!in_command_) bus_.raise(hal::Irq::message);
}

void MessageUnit::room_freed(core::NodeId /*node*/) {
  if (std::exchange(queue_filled_, false)) bus_.raise(hal::Irq::message);
  exchange_.acknowledged();
}

void MessageUnit::announced(const Message& message) {
  if (message.exchange != 0) return exchange_.announced(message);
  const SourceAndStream origin{message.source, message.stream};
  const auto posted = posted_.lower_bound(origin);
  if (posted != posted_.end() && posted->first == origin) {
    const Buffer buffer = posted_.extract(posted).mapped();
    service_.note_awaited_source(bus_.node, awaited_source());
    return place(message, buffer);
  }
  unexpected_.push_back(message);
  bus_.raise(hal::Irq::message);
}

void MessageUnit::store(const Message& message, std::uint32_t offset, std::span<const std::byte> from) {
  const std::uint64_t address = address_in(message.receiver_note) + offset;
  if (!bus_.dma.write(address, from))
    bus_.misuse(fmt::format("receives into {:#x}, outside its memory", address));
}

void MessageUnit::delivered(const Message& message, core::Time /*arrival*/) {
  if (message.exchange != 0) return exchange_.delivered(message);
  end_receive(owner_in(message.receiver_note));
}

void MessageUnit::dropped(const Message& message) {
  const NicContext owner = owner_in(message.receiver_note);
  ++failed_receives_;
  if (message.exchange == 0 && owner.reports_errors()) {
    bus_.raise_error(owner, hal::error::receive_failed, message.source);
    end_receive(owner);
  } else if (message.wants_confirmation) {
    bus_.context.report(
        core::fault::link_down,
        fmt::format("node {} lost part of a message from node {}, and only the sender handles errors",
                    bus_.node, message.source));
  }
}

void MessageUnit::barrier_passed(core::NodeId /*node*/) {
  in_barrier_ = false;
  exchange_.barrier_passed();
  bus_.raise(hal::Irq::message);
}

}  // namespace lightloom::node

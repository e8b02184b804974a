#include "lightloom/models/adapters/message_transport.hpp"

#include <algorithm>
#include <utility>

namespace lightloom::adapters {

MessageTransport::MessageTransport(EventQueue& events, const Medium& medium)
    : FabricProxy(medium.fabric),
      events_(events),
      context_(medium.context),
      service_(context_, *this, medium.messages),
      waiting_(nodes()) {
  medium.fabric.attach(*this);
  for (core::NodeId node = 0; node < nodes(); ++node) service_.attach(node, *this);
}

void MessageTransport::carry(core::NodeId source, core::NodeId destination, Bytes bytes, Done done) {
  const core::Context::Entry entry(context_);
  const auto length = static_cast<std::uint32_t>(bytes.size());
  waiting_[source].push({.source = source,
                         .destination = destination,
                         .bytes = length,
                         .tag = callbacks_.put(std::move(done)),
                         .created = context_.now(),
                         .sender_note = payloads_.put(std::move(bytes))});
  send_waiting(source);
}

void MessageTransport::send_waiting(core::NodeId source) {
  while (!waiting_[source].empty() && service_.can_send(source)) service_.send(waiting_[source].pop());
}

void MessageTransport::finish(std::uint32_t transfer, bool arrived) {
  events_.soon([done = callbacks_.take(transfer), arrived] { done(arrived); });
}

void MessageTransport::fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) {
  std::copy_n(payloads_[message.sender_note].begin() + offset, into.size(), into.begin());
}

// Every message is accepted immediately, so a request can never block a response and cause deadlock.
void MessageTransport::announced(const node::Message& message) {
  service_.accept(message.destination, message.source);
}

void MessageTransport::watch_for_drop(std::uint32_t transfer, const auto& notify_service) {
  const std::uint64_t dropped = context_.activity.messages.dropped;
  notify_service();
  if (context_.activity.messages.dropped != dropped) finish(transfer, false);
}

void MessageTransport::arrived_at(core::NodeId node, core::PacketPtr packet) {
  watch_for_drop(packet->tag, [&] { sink().arrived_at(node, packet); });
}

void MessageTransport::arrived(core::PacketPtr packet) { arrived_at(packet->destination, packet); }

void MessageTransport::lost(core::PacketPtr packet, const std::string& reason) {
  watch_for_drop(packet->tag, [&] { sink().lost(packet, reason); });
}

void MessageTransport::no_path(core::PacketPtr packet, const std::string& reason) {
  watch_for_drop(packet->tag, [&] { sink().no_path(packet, reason); });
}

}  // namespace lightloom::adapters

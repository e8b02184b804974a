#include "lightloom/models/node/message_service.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace lightloom::node {
namespace {

using MessageStep = core::MessageEvent::Step;

constexpr unsigned node_bits = 27;

std::uint64_t pair_key(core::NodeId source, core::NodeId destination, bool control, std::uint8_t stream) {
  return ((std::uint64_t{stream} << node_bits | source) << node_bits | destination) << 1 |
         (control ? 1U : 0U);
}

[[noreturn, gnu::noinline]] void refuse_addresses(const Message& message, core::NodeId nodes) {
  throw std::out_of_range(fmt::format("a message from node {} to node {}, on a fabric of {} nodes",
                                      message.source, message.destination, nodes));
}

}  // namespace

MessageService::MessageService(core::Context& context, core::Fabric& fabric, const Config& config)
    : context_(context),
      fabric_(fabric),
      config_(config),
      segment_bytes_(fabric.payload_bytes()),
      omits_payloads_(fabric.carries_size_only_packets()),
      endpoints_(fabric.nodes()) {
  if (segment_bytes_ == 0) throw std::logic_error("the fabric's payload_bytes() is 0");
  if (nodes() > 1U << node_bits) throw std::length_error("the message service has too many nodes");
  fabric.attach(*this);
}

[[gnu::flatten]] bool MessageService::send(const Message& message) {
  if (!admit(message)) return false;
  send_segments(enqueue(message, false));
  return true;
}

std::size_t MessageService::send_interleaved(std::span<const Message> batch) {
  std::vector<std::uint32_t> flows;
  while (flows.size() < batch.size() && admit(batch[flows.size()]))
    flows.push_back(enqueue(batch[flows.size()], false));
  const std::size_t admitted = flows.size();
  while (!flows.empty()) std::erase_if(flows, [this](std::uint32_t flow) { return !send_segments(flow, 1); });
  return admitted;
}

bool MessageService::admit(const Message& message) {
  if (message.source >= nodes() || message.destination >= nodes()) refuse_addresses(message, nodes());
  if (!can_send(message.source)) return false;
  SenderLoad& load = endpoints_[message.source].load;
  load.unacknowledged.enter(context_.now());
  if (!can_send(message.source)) load.full_queue.enter(context_.now());
  ++context_.activity.messages.created;
  trace(MessageStep::sent, message);
  return true;
}

void MessageService::accept(core::NodeId destination, core::NodeId source, std::uint64_t receiver_note,
                            std::uint8_t stream) {
  const std::uint64_t pair = pair_key(source, destination, false, stream);
  const bool is_announcing =
      last_announced_ && flows_[*last_announced_].draining && flows_[*last_announced_].pair == pair;
  const std::uint32_t flow = is_announcing ? *last_announced_ : flows_.index_of(pair);
  if (flows_[flow].window.empty()) throw std::out_of_range("no message has been announced from this node");
  Transfer& transfer = transfers_[segments_[flows_[flow].window.front()].transfer];
  transfer.accepted = true;
  transfer.message.receiver_note = receiver_note;
  trace(MessageStep::accepted, transfer.message);
  if (!is_announcing) drain(flow);
}

std::vector<std::string> MessageService::unaccepted(std::size_t max_lines) const {
  std::vector<std::string> lines;
  for (const std::uint64_t pair : flows_.open_pairs()) {
    const Flow& flow = flows_[flows_.index_of(pair)];
    if (flow.window.empty() || lines.size() == max_lines) continue;
    const Transfer& transfer = transfers_[segments_[flow.window.front()].transfer];
    if (!transfer.announced || transfer.accepted) continue;
    lines.push_back(
        fmt::format("a message from node {} waits for node {} to receive it", flow.source, flow.destination));
  }
  return lines;
}

std::vector<std::string> MessageService::unfinished_work(std::size_t max_lines) const {
  std::vector<std::string> lines = unaccepted(max_lines);
  const auto absent = std::ranges::find(endpoints_, false, &Endpoint::in_barrier) - endpoints_.begin();
  for (core::NodeId node = 0; node < nodes() && lines.size() < max_lines; ++node) {
    if (const std::optional<core::NodeId> source = endpoints_[node].awaited_source)
      lines.push_back(fmt::format("node {} waits for a message from node {}", node, *source));
    if (!endpoints_[node].in_barrier) continue;
    lines.push_back(fmt::format("node {} waits in a barrier{}", node,
                                absent < nodes() ? fmt::format(" for node {}", absent) : ""));
  }
  return lines;
}

void MessageService::notify_probes(MessageStep step, const Message& message, core::Time arrival) const {
  const core::MessageEvent event{
      .step = step,
      .time = context_.now(),
      .source = message.source,
      .destination = message.destination,
      .bytes = message.bytes,
      .tag = message.tag,
      .counts_in_latency = message.counts_in_latency,
      .to_inbox = message.exchange != 0,
      .staged_at = message.staged ? std::optional(message.sender_note) : std::nullopt,
      .arrival = arrival,
      .service = config_.number,
      .stream = message.stream,
      .created = message.created};
  for (core::Probe* probe : context_.probes) probe->message_moved(event);
}

std::uint32_t MessageService::enqueue(const Message& message, bool control) {
  const std::uint32_t flow = open_flow(message, control);
  const std::uint32_t packets =
      message.wants_confirmation ? (std::max(message.bytes, 1U) - 1) / segment_bytes_ + 1 : 0;
  const std::uint32_t transfer = transfers_.reuse();
  transfers_[transfer] = {
      .message = message, .unsettled_packets = packets, .announced = control, .accepted = control};
  flows_[flow].unsent.push(transfers_, transfer);
  return flow;
}

std::uint32_t MessageService::open_flow(const Message& message, bool control) {
  const std::uint64_t pair = pair_key(message.source, message.destination, control, message.stream);
  const auto [index, is_new] = flows_.open(pair);
  if (is_new) {
    Flow& flow = flows_[index];
    flow.pair = pair;
    flow.source = message.source;
    flow.destination = message.destination;
    flow.stream = message.stream;
    flow.control = control;
    flow.credits = config_.window_packets;
  }
  return index;
}

// A handle has the index of the packet's segment in its low 32 bits. The rest tell it from earlier packets
// that had the same segment.
inline bool MessageService::is_in_flight(const core::Packet& packet) {
  if (static_cast<std::uint32_t>(packet.handle) >= segments_.size()) return false;
  const Segment& segment = segment_of(packet.handle);
  return segment.sent && segment.handle == packet.handle && !segment.received && !segment.abandoned;
}

void MessageService::prefetch(const core::Packet& packet) {
  if (static_cast<std::uint32_t>(packet.handle) >= segments_.size()) return;
  const Segment& segment = segment_of(packet.handle);
  __builtin_prefetch(packet.payload.data());
  __builtin_prefetch(&flows_[segment.flow]);
  __builtin_prefetch(&transfers_[segment.transfer].message);
  __builtin_prefetch(&transfers_[segment.transfer].dropped);
}

bool MessageService::send_segments(std::uint32_t flow_index, std::uint32_t max_segments) {
  Flow& flow = flows_[flow_index];
  while (flow.credits > 0 && !flow.unsent.empty()) {
    if (max_segments-- == 0) return true;
    const std::uint32_t transfer = flow.unsent.front();
    const Message& message = transfers_[transfer].message;
    const std::uint32_t offset = flow.unsent_offset;
    const std::uint32_t bytes = std::min(segment_bytes_, message.bytes - offset);
    const bool last = offset + bytes == message.bytes;
    flow.unsent_offset = last ? 0 : offset + bytes;
    if (last) flow.unsent.pop(transfers_);
    --flow.credits;

    const std::uint32_t segment = segments_.reuse();
    core::PacketPtr packet = context_.packets.make();
    packet->id = context_.new_packet_id();
    packet->source = flow.source;
    packet->destination = flow.destination;
    packet->tag = message.tag;
    packet->handle = packet->id << 32 | segment;
    packet->injected = context_.now();
    if (message.size_only && omits_payloads_) {
      packet->omitted_bytes = bytes;
    } else {
      packet->payload.resize(bytes);
    }
    segments_[segment] = {
        .sent = packet, .handle = packet->handle, .flow = flow_index, .transfer = transfer, .offset = offset};
    flow.window.push(segments_, segment);

    MessageClient* client = flow.control ? nullptr : endpoints_[flow.source].client;
    if (client != nullptr && !message.size_only) client->fetch_packet(message, offset, *packet);
    if (flow.control) packet->payload.front() = static_cast<std::byte>(message.sender_note);
    in_flight_.enter(context_.now());
    fabric_.inject(std::move(packet));
    if (client != nullptr && last) client->sent(message);
  }
  if (flow.control || flow.window_is_full == !flow.unsent.empty()) return false;
  flow.window_is_full = !flow.unsent.empty();
  core::Occupancy& full_windows = endpoints_[flow.source].load.full_windows;
  flow.window_is_full ? full_windows.enter(context_.now()) : full_windows.leave(context_.now());
  return false;
}

void MessageService::arrived(core::PacketPtr packet) {
  const core::NodeId node = packet->destination;
  arrived_at(node, std::move(packet));
}

void MessageService::refuse_duplicate(core::NodeId node, const core::Packet& packet) {
  context_.report(
      core::fault::misdelivery,
      fmt::format("packet {} from node {} arrives at node {} a second time", packet.id, packet.source, node));
}

void MessageService::refuse_misdelivered(core::NodeId node, core::PacketPtr packet) {
  const Flow& flow = flows_[segment_of(packet->handle).flow];
  context_.report(core::fault::misdelivery,
                  fmt::format("packet {} from node {} to node {} arrives at node {}", packet->id, flow.source,
                              flow.destination, node));
  lost(std::move(packet), fmt::format("it arrives at node {}", node));
}

void MessageService::refuse_corrupted(core::NodeId node, core::PacketPtr packet) {
  ++endpoints_[node].errors.crc_errors;
  lost(std::move(packet), "it fails its CRC");
}

void MessageService::arrived_at(core::NodeId node, core::PacketPtr packet) {
  if (!is_in_flight(*packet)) return refuse_duplicate(node, *packet);
  // Compare with the flow's destination, because a faulty fabric may also have changed the header.
  if (node != flows_[segment_of(packet->handle).flow].destination)
    return refuse_misdelivered(node, std::move(packet));
  if (!packet->intact()) return refuse_corrupted(node, std::move(packet));
  Segment& segment = segment_of(packet->handle);
  Transfer& transfer = transfers_[segment.transfer];
  transfer.arrival = segment.arrival = context_.now();
  transfer.delays = packet->delays;
  if (segment.retries > 0) context_.failures.settle(packet->id);
  segment.received = std::move(packet);
  in_flight_.leave(context_.now());
  if (transfer.message.wants_confirmation) settle_packet(transfer);
  drain(segment.flow);
}

void MessageService::lost(core::PacketPtr packet, const std::string& reason) {
  retry_or_abandon(*packet, 0, reason);
}

bool MessageService::may_drop(const core::Packet& packet) {
  const Flow& flow = flows_[segment_of(packet.handle).flow];
  if (!config_.drops_unreachable || flow.control) return false;
  return !endpoints_[flow.source].client->needs_every_message() ||
         transfers_[segment_of(packet.handle).transfer].message.wants_confirmation;
}

// A repair may yet restore the path, and routing needs one detection delay to learn of that.
void MessageService::no_path(core::PacketPtr packet, const std::string& reason) {
  if (may_drop(*packet)) return abandon(*packet, reason);
  retry_or_abandon(*packet, context_.failures.detection(), reason);
}

void MessageService::retry_or_abandon(const core::Packet& packet, core::Time wait,
                                      const std::string& reason) {
  if (segment_of(packet.handle).retries++ >= config_.retries) return abandon(packet, reason);
  context_.wheel.at<&MessageService::retransmit>(
      context_.now() + wait + fabric_.reply_delay(packet.source, packet.destination), *this, packet.handle);
}

void MessageService::abandon(const core::Packet& packet, const std::string& reason) {
  Segment& segment = segment_of(packet.handle);
  context_.failures.settle(packet.id);
  segment.abandoned = true;
  in_flight_.leave(context_.now());
  segment.arrival = context_.now();
  const std::uint32_t flow = segment.flow;
  Transfer& transfer = transfers_[segment.transfer];
  if (!std::exchange(transfer.dropped, true) && !flows_[flow].control) ++context_.activity.messages.dropped;
  if (transfer.message.wants_confirmation) {
    settle_packet(transfer);
  } else if (!may_drop(packet)) {
    context_.report(core::fault::link_down,
                    fmt::format("the path from node {} to node {} lost a packet {} times: {}", packet.source,
                                packet.destination, segment.retries, reason));
  }
  drain(flow);
}

void MessageService::settle_packet(Transfer& transfer) {
  if (--transfer.unsettled_packets > 0) return;
  const core::Time reply = fabric_.reply_delay(transfer.message.source, transfer.message.destination);
  context_.wheel.at<&MessageService::confirm>(context_.now() + reply, *this, confirmations_.put(transfer));
}

void MessageService::confirm(std::uint64_t confirmation) {
  const Transfer transfer = confirmations_.take(static_cast<std::uint32_t>(confirmation));
  endpoints_[transfer.message.source].client->confirmed(transfer.message, !transfer.dropped);
}

void MessageService::retransmit(std::uint64_t handle) {
  const core::PacketPtr& packet = segment_of(handle).sent;
  packet->injected = context_.now();
  packet->delays = {};
  ++context_.activity.messages.retransmitted;
  ++endpoints_[flows_[segment_of(handle).flow].source].errors.retransmissions;
  fabric_.inject(packet);
}

[[gnu::flatten]] void MessageService::drain(std::uint32_t flow_index) {
  Flow& flow = flows_[flow_index];
  if (std::exchange(flow.draining, true)) return;
  MessageClient* client = endpoints_[flow.destination].client;
  while (!flow.window.empty()) {
    const Segment& oldest = segments_[flow.window.front()];
    if (!oldest.received && !oldest.abandoned) break;
    Transfer& transfer = transfers_[oldest.transfer];
    // Once a message has been announced, the client must accept it before the next is announced, even if the
    // message is later dropped.
    if (!transfer.dropped && !std::exchange(transfer.announced, true) && client != nullptr) {
      last_announced_ = flow_index;
      client->announced(transfer.message);
      if (!transfer.accepted) trace(MessageStep::kept_waiting, transfer.message);
    }
    if (transfer.announced && !transfer.accepted) break;

    const Segment segment = segments_.take(flow.window.pop(segments_));
    const bool last = segment.offset + segment.sent->size() == transfer.message.bytes;
    const core::Time acknowledged = context_.now() + fabric_.reply_delay(flow.source, flow.destination);
    in_flight_.enter(context_.now());
    context_.wheel.at<&MessageService::acknowledge>(acknowledged, *this,
                                                    std::uint64_t{flow_index} << 1 | (last ? 1U : 0U));
    flows_.prefetch(flow.pair);
    flow.complete_since = std::max(flow.complete_since, segment.arrival);
    if (flow.control) {
      transfers_.release(segment.transfer);
      if (segment.received) take_barrier_signal(flow.destination, *segment.received);
      continue;
    }
    if (!transfer.dropped) {
      count_round_trip(endpoints_[flow.source].load, segment, acknowledged);
      client->store_packet(transfer.message, segment.offset, segment.received);
    }
    if (!last) continue;
    finish(transfer, flow.complete_since);
    transfers_.release(segment.transfer);
  }
  flow.draining = false;
}

inline void MessageService::count_round_trip(SenderLoad& load, const Segment& segment,
                                             core::Time acknowledged) const {
  const core::Packet& packet = *segment.received;
  const core::Time transit = packet.delays.arbitration + packet.delays.serialisation + packet.delays.flight;
  const core::Time queueing = std::max(segment.arrival - packet.injected, transit) - transit;
  ++load.packets;
  load.queued_packets += queueing > 0 ? 1 : 0;
  load.round_trips += static_cast<double>(acknowledged - packet.injected);
  load.queueing += static_cast<double>(queueing);
  load.waiting_to_be_received += static_cast<double>(context_.now() - segment.arrival);
}

inline void MessageService::finish(const Transfer& transfer, core::Time in_order_arrival) {
  const Message& message = transfer.message;
  if (transfer.dropped) {
    trace(MessageStep::dropped, message);
    if (transfer.accepted) endpoints_[message.destination].client->dropped(message);
    if (MessageClient* sender = endpoints_[message.source].client) sender->abandoned(message);
    return;
  }
  ++context_.activity.messages.delivered;
  context_.activity.messages.delivered_bytes += message.bytes;
  if (message.counts_in_latency)
    context_.latency.add(transfer.arrival - message.created, transfer.delays,
                         in_order_arrival - message.created);
  trace(MessageStep::delivered, message, transfer.arrival);
  endpoints_[message.destination].client->delivered(message, transfer.arrival);
}

[[gnu::flatten]] void MessageService::acknowledge(std::uint64_t flow_and_last) {
  const auto flow_index = static_cast<std::uint32_t>(flow_and_last >> 1);
  Flow& flow = flows_[flow_index];
  ++flow.credits;
  in_flight_.leave(context_.now());
  if (!flow.unsent.empty() || flow.window_is_full) send_segments(flow_index);
  Endpoint& end = endpoints_[flow.source];
  if ((flow_and_last & 1U) != 0 && !flow.control) {
    if (!can_send(flow.source)) end.load.full_queue.leave(context_.now());
    end.load.unacknowledged.leave(context_.now());
    if (end.client != nullptr) end.client->room_freed(flow.source);
  }
  if (flow.credits == config_.window_packets) flows_.close(flow.pair);
}

// A dissemination barrier: in round k each node signals the node 2^k after it.
void MessageService::enter_barrier(core::NodeId node, std::uint8_t vote) {
  Endpoint& end = endpoints_[node];
  for (core::Probe* probe : context_.probes)
    probe->barrier_entered(context_.now(), node, all_acknowledged(node));
  end.votes = vote;
  end.in_barrier = true;
  end.barrier_round = 0;
  end.barrier_signals.resize(std::bit_width(nodes() - 1));
  signal_barrier_round(node);
  advance_barrier(node);
}

void MessageService::signal_barrier_round(core::NodeId node) {
  const std::uint32_t round = endpoints_[node].barrier_round;
  if (round == endpoints_[node].barrier_signals.size()) return;
  send_segments(enqueue({.source = node,
                         .destination = (node + (1U << round)) % nodes(),
                         .bytes = sizeof(Endpoint::votes),
                         .tag = round,
                         .sender_note = endpoints_[node].votes},
                        true));
}

void MessageService::take_barrier_signal(core::NodeId node, const core::Packet& signal) {
  Endpoint& end = endpoints_[node];
  end.barrier_signals.resize(std::bit_width(nodes() - 1));
  Signals& signals = end.barrier_signals.at(signal.tag);
  signals.votes |=
      static_cast<std::uint16_t>(std::to_integer<unsigned>(signal.payload.at(0)) << 8 * signals.count++);
  advance_barrier(node);
}

void MessageService::advance_barrier(core::NodeId node) {
  Endpoint& end = endpoints_[node];
  if (!end.in_barrier) return;
  while (end.barrier_round < end.barrier_signals.size()) {
    Signals& signals = end.barrier_signals[end.barrier_round];
    if (signals.count == 0) return;
    end.votes |= static_cast<std::uint8_t>(signals.votes);
    signals.votes >>= 8;
    --signals.count;
    ++end.barrier_round;
    signal_barrier_round(node);
  }
  end.in_barrier = false;
  for (core::Probe* probe : context_.probes) probe->barrier_left(context_.now(), node);
  end.client->barrier_passed(node);
}

}  // namespace lightloom::node

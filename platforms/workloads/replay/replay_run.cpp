#include "lightloom/platforms/workloads/replay/replay_run.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <fmt/core.h>

#include "lightloom/models/core/node_buffer.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/workloads/checked_payload.hpp"

namespace lightloom::workloads {
namespace {

/// The source of a message's bytes: its own generated stream, or its sender's staged memory.
struct PayloadOrigin {
  std::uint64_t stream;
  std::uint32_t offset;
};

PayloadOrigin staged_origin(core::NodeId node, std::uint64_t address) {
  return {~std::uint64_t{node}, static_cast<std::uint32_t>(address)};
}

// `receiver_note` holds the message's row number, and `sender_note` its staging address.
PayloadOrigin origin_of(const node::Message& message, std::uint32_t offset) {
  if (message.staged) return staged_origin(message.source, message.sender_note + offset);
  return {message.receiver_note, offset};
}

}  // namespace

void ReplayRun::start(core::Context& shared, node::MessageService& service) {
  attach(shared, service);
  nodes_.resize(service.nodes());
  const std::vector<std::uint64_t> counts = scheduler().source().independent_messages();
  for (std::size_t node = 0; node < counts.size(); ++node) nodes_[node].remaining = counts[node];
  may_lag_ = !counts.empty();
  row_count_ = std::max(scheduler().source().row_count(), std::reduce(counts.begin(), counts.end()));
  idle_senders_ = std::ranges::count_if(nodes_, &Node::is_idle_sender);
  scheduler().source().open(shared.seed);
  schedule_wake();
}

void ReplayRun::begin(std::uint64_t number) {
  const ReplayRow& row = scheduler()[number];
  switch (row.kind) {
    case ReplayRow::Kind::message:
    case ReplayRow::Kind::post:
      return queue(number);
    case ReplayRow::Kind::barrier:
    case ReplayRow::Kind::sync:
      nodes_[row.source].barriers.push(number);
      return enter_barrier(row.source);
    case ReplayRow::Kind::receive:
      ++gates_[{row.source, row.destination}].receives;
      try_gate(row.source, row.destination);
      break;
    case ReplayRow::Kind::stage:
    case ReplayRow::Kind::unstage:
      stage(row);
      break;
    case ReplayRow::Kind::wait:
      break;
    case ReplayRow::Kind::transfer:
    case ReplayRow::Kind::compute:
      throw std::logic_error("a row of a size-only workload needs a TransferRun");
  }
  end(number);
}

void ReplayRun::queue(std::uint64_t number) {
  const ReplayRow& row = scheduler()[number];
  ++created_;
  trace_queued(number, row.bytes, scheduler().start_of(number));
  Node& node = nodes_[row.source];
  idle_senders_ -= node.is_idle_sender() ? 1 : 0;
  node.remaining -= may_lag_ ? 1 : 0;
  node.unsent.push(number);
  send_queued(row.source);
}

void ReplayRun::room_freed(core::NodeId node) {
  const bool lagging = backed_up();
  if (!nodes_[node].unsent.empty()) send_queued(node);
  enter_barrier(node);
  if (!lagging) return;
  begin_due_rows();
  schedule_wake();
}

void ReplayRun::send_queued(core::NodeId node) {
  core::Fifo<std::uint64_t>& unsent = nodes_[node].unsent;
  while (!unsent.empty() && messages().can_send(node)) {
    const std::uint64_t number = unsent.pop();
    const ReplayRow& row = scheduler()[number];
    messages().send({.source = node,
                     .destination = row.destination,
                     .bytes = row.bytes,
                     .tag = row.tag,
                     .created = scheduler().start_of(number),
                     .sender_note = row.address.value_or(0),
                     .receiver_note = number,
                     .counts_in_latency = row.measured,
                     .exchange = row.kind == ReplayRow::Kind::post ? 1U : 0U,
                     .staged = row.address.has_value()});
  }
  idle_senders_ += nodes_[node].is_idle_sender() ? 1 : 0;
}

void ReplayRun::stage(const ReplayRow& row) {
  core::NodeBuffer* buffer = messages().fabric().buffer(row.source);
  if (buffer == nullptr) return;
  if (row.kind == ReplayRow::Kind::unstage) {
    for (core::Probe* probe : context().probes) probe->unstaged(context().now(), row.source);
    return buffer->unstage();
  }
  std::vector<std::byte> data(row.bytes);
  const PayloadOrigin origin = staged_origin(row.source, *row.address);
  fill_payload(origin.stream, origin.offset, data);
  for (core::Probe* probe : context().probes)
    probe->staged(context().now(), row.source, *row.address, row.bytes);
  buffer->stage(*row.address, data);
}

void ReplayRun::enter_barrier(std::uint64_t node) {
  Node& state = nodes_[node];
  const auto id = static_cast<core::NodeId>(node);
  if (state.barriers.empty() || state.in_barrier) return;
  if (scheduler()[state.barriers.front()].kind == ReplayRow::Kind::sync && !messages().all_acknowledged(id))
    return;
  state.in_barrier = true;
  messages().enter_barrier(id);
}

void ReplayRun::barrier_passed(core::NodeId node) {
  Node& state = nodes_[node];
  state.in_barrier = false;
  for (const auto& [place, packet] : std::exchange(state.parked, {}))
    messages().fabric().buffer(node)->bring_down(*packet);
  end(state.barriers.pop());
  if (!state.barriers.empty()) context().wheel.at<&ReplayRun::enter_barrier>(context().now(), *this, node);
}

void ReplayRun::announced(const node::Message& message) {
  if (!scheduler()[message.receiver_note].held) return accept(message.receiver_note);
  gates_[{message.source, message.destination}].held = message.receiver_note;
  try_gate(message.source, message.destination);
}

void ReplayRun::try_gate(core::NodeId source, core::NodeId destination) {
  const auto entry = gates_.find({source, destination});
  Gate& gate = entry->second;
  if (gate.receives == 0 || !gate.held) return;
  const std::uint64_t number = *std::exchange(gate.held, std::nullopt);
  if (--gate.receives == 0) gates_.erase(entry);
  accept(number);
}

void ReplayRun::accept(std::uint64_t number) {
  const ReplayRow& row = scheduler()[number];
  if (row.kind == ReplayRow::Kind::post) inbox_places_[number] = posts_accepted_++;
  messages().accept(row.destination, row.source, number);
}

void ReplayRun::fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) {
  const PayloadOrigin origin = origin_of(message, offset);
  fill_payload(origin.stream, origin.offset, into);
}

void ReplayRun::fetch_packet(const node::Message& message, std::uint32_t offset, core::Packet& packet) {
  set_flag(packet, core::BufferFlag::may_hold, message.exchange != 0);
  core::NodeBuffer* buffer = message.staged ? messages().fabric().buffer(message.source) : nullptr;
  const bool staged = buffer != nullptr && buffer->read_staged(message.sender_note + offset, packet.payload);
  set_flag(packet, core::BufferFlag::staged, staged);
  if (!staged) fetch(message, offset, packet.payload);
}

void ReplayRun::store(const node::Message& message, std::uint32_t offset, std::span<const std::byte> from) {
  const PayloadOrigin origin = origin_of(message, offset);
  if (payload_matches(origin.stream, origin.offset, from) || !wrong_.empty()) return;
  wrong_ = fmt::format("{}:{}: this message reached node {} with corrupted data", scheduler().file(),
                       scheduler()[message.receiver_note].line, message.destination);
}

void ReplayRun::store_packet(const node::Message& message, std::uint32_t offset,
                             const core::PacketPtr& packet) {
  store(message, offset, packet->payload);
  if (has_flag(*packet, core::BufferFlag::held))
    nodes_[message.destination].parked[{inbox_places_.at(message.receiver_note), offset}] = packet;
}

void ReplayRun::delivered(const node::Message& message, core::Time /*arrival*/) {
  const core::Time recorded = scheduler()[message.receiver_note].delivered;
  with_recorded_time_ += recorded != core::never ? 1 : 0;
  as_recorded_ += recorded == context().now() ? 1 : 0;
  inbox_places_.erase(message.receiver_note);
  end(message.receiver_note);
}

// The rows that depend on a dropped message go on without it.
void ReplayRun::abandoned(const node::Message& message) {
  if (!messages().config().drops_unreachable) return;
  inbox_places_.erase(message.receiver_note);
  end(message.receiver_note);
}

std::string ReplayRun::finish(scenario::Result& result) {
  // A fault can end the run while messages that are already due are still unread.
  for (const core::Time last = context().wheel.last_call(); may_lag_; ++created_) {
    const std::optional<std::uint64_t> row = scheduler().begin_next(last);
    if (!row) break;
    scheduler().end(*row, last);
  }
  count_messages(created_, result);
  if (with_recorded_time_ > 0) {
    result.own_fields.set("replay.recorded", with_recorded_time_).set("replay.as_recorded", as_recorded_);
    result.remarks.push_back({"replay", fmt::format("{} of {} messages were delivered at the recorded time",
                                                    as_recorded_, with_recorded_time_)});
  }
  if (result.passed() && !scheduler().done()) result.fail(core::fault::stall, stall_report());
  for (const auto& [pair, gate] : gates_) {
    if (gate.receives == 0 || !result.passed()) continue;
    result.warn(fmt::format("node {} has a receive row that no message from node {} matches", pair.second,
                            pair.first));
    break;
  }
  // The packet pool may be destroyed before this workload.
  nodes_.clear();
  return wrong_;
}

std::string ReplayRun::stall_report() const {
  constexpr std::size_t max_lines = 4;
  std::vector<std::string> lines;
  for (const std::uint64_t number : scheduler().in_progress()) {
    const ReplayRow& row = scheduler()[number];
    const auto gate = gates_.find({row.source, row.destination});
    const std::string why =
        row.is_barrier()
            ? fmt::format("node {} waits for a barrier to end", row.source)
            : fmt::format("a message from node {} to node {} waits for {}", row.source, row.destination,
                          gate != gates_.end() && gate->second.held ? "a receive row" : "the fabric");
    lines.push_back(fmt::format("at line {} {}", row.line, why));
    if (lines.size() == max_lines) break;
  }
  return fmt::format("{} is blocked: {}", scheduler().file(), scenario::joined(lines, "; "));
}

}  // namespace lightloom::workloads

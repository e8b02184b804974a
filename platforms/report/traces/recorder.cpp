#include "lightloom/platforms/report/traces/recorder.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "lightloom/platforms/workloads/replay/replay_reader.hpp"

namespace lightloom::report {
namespace {

std::string exact_ns(core::Time time) { return fmt::format("{}.{:03}", time / 1000, time % 1000); }

template <class Number>
std::string cell_if(bool applies, Number number) {
  return applies ? std::to_string(number) : "";
}

}  // namespace

Recorder::Recorder(std::ostream& out, core::NodeId nodes, core::Time slot_work)
    : out_(out), slot_work_(slot_work), histories_(nodes) {
  out_ << fmt::format("# {} version={} nodes={}\n{}\n", Row::signature, Row::version, nodes,
                      fmt::join(workloads::ReplayReader::headings, ","));
}

void Recorder::message_moved(const core::MessageEvent& event) {
  using enum core::MessageEvent::Step;
  switch (event.step) {
    case queued:
    case sent:
      if (in_flight_.is_new(event)) add_message(event);
      return;
    case kept_waiting:
      pending(in_flight_.oldest(event)).row.held = true;
      return;
    case accepted:
      if (!pending(in_flight_.oldest(event)).row.held) return;
      add_action(event.destination,
                 {.kind = Row::Kind::receive,
                  .source = event.source,
                  .destination = event.destination,
                  .time = event.time},
                 true);
      return;
    case delivered:
    case dropped:
      const std::uint64_t number = in_flight_.take(event);
      PendingRow& message = pending(number);
      message.complete = true;
      if (event.step == delivered) {
        message.row.delivered = event.time;
        record_arrival(number, message.row);
      }
      return write_complete_rows();
  }
}

void Recorder::add_message(const core::MessageEvent& event) {
  Row row{.kind = event.to_inbox ? Row::Kind::post : Row::Kind::message,
          .measured = event.counts_in_latency,
          .source = event.source,
          .destination = event.destination,
          .bytes = event.bytes,
          .tag = event.tag,
          .time = event.time,
          .name = std::string(event.name)};
  if (event.staged_at) row.address = static_cast<std::uint32_t>(*event.staged_at);
  if (event.step == core::MessageEvent::Step::sent)
    return in_flight_.add(event, add_action(event.source, std::move(row), false));

  // A source with its own queue does not depend on earlier rows, unless a delivery at this instant triggered
  // the message.
  if (last_delivery_.time == event.time) row.after.push_back(last_delivery_.row);
  in_flight_.add(event, add(std::move(row), false));
}

void Recorder::barrier_entered(core::Time time, core::NodeId node, bool settled) {
  histories_[node].barrier = add_action(
      node, {.kind = settled ? Row::Kind::sync : Row::Kind::barrier, .source = node, .time = time}, true);
}

void Recorder::barrier_left(core::Time time, core::NodeId node) {
  histories_[node].left_barrier = true;
  histories_[node].latest = time;
  last_delivery_ = {histories_[node].barrier, time};
  write_complete_rows();
}

void Recorder::staged(core::Time time, core::NodeId node, std::uint64_t address, std::uint32_t bytes) {
  add_action(node,
             {.kind = Row::Kind::stage,
              .source = node,
              .bytes = bytes,
              .address = static_cast<std::uint32_t>(address),
              .time = time},
             true);
}

void Recorder::unstaged(core::Time time, core::NodeId node) {
  add_action(node, {.kind = Row::Kind::unstage, .source = node, .time = time}, true);
}

// A frame has no destination until a node receives it.
void Recorder::frame_sent(core::Time launch, const core::Packet& frame) {
  const core::Time time = launch - origin_;
  launches_[&frame] = {
      add_action(frame.source, {.kind = Row::Kind::wait, .source = frame.source, .time = time}, false), time};
}

void Recorder::frame_received(core::Time time, core::NodeId node, const core::Packet& frame) {
  const auto launch = launches_.find(&frame);
  if (!frame.intact() || launch == launches_.end()) return;
  std::uint64_t number = launch->second.row;
  // Each additional receiver gets its own message.
  if (number < rows_written_ || pending(number).complete)
    number = add({.source = frame.source, .time = launch->second.time, .follows = {number}}, false);
  auto& [row, complete] = pending(number);
  row.kind = Row::Kind::message;
  row.destination = node;
  row.bytes = static_cast<std::uint32_t>(frame.payload.size());
  row.tag = frame.tag;
  row.delivered = time - origin_;
  complete = true;
  record_arrival(number, row);
  write_complete_rows();
}

void Recorder::finish(const scenario::Result& result) {
  // Record the computation after the last message, so that a replay ends when the run did.
  const core::Time end = core::from_ns(result.time_ns);
  if (const std::optional<core::NodeId> node = last_to_compute_; node && result.passed() && end > origin_)
    add_action(*node, {.kind = Row::Kind::wait, .source = *node, .time = end - origin_}, true);
  for (PendingRow& each : pending_) each.complete = true;
  write_complete_rows();
}

std::uint64_t Recorder::add(Row row, bool complete) {
  pending_.push_back({std::move(row), complete});
  return rows_written_ + pending_.size() - 1;
}

// A program's real dependencies are not observable, so an action depends on everything that its node has
// received.
std::uint64_t Recorder::add_action(core::NodeId node, Row row, bool complete) {
  History& history = histories_[node];
  for (const auto& [source, message] : std::exchange(history.arrivals, {})) row.after.push_back(message);
  if (std::exchange(history.left_barrier, false)) row.after.push_back(history.barrier);
  std::ranges::sort(row.after);
  if (history.last_action) row.follows.push_back(*history.last_action);
  if (history.last_action || !row.after.empty()) row.delay = row.time - std::min(history.latest, row.time);
  history.latest = row.time;
  history.last_action = add(std::move(row), complete);
  return *history.last_action;
}

void Recorder::record_arrival(std::uint64_t number, const Row& row) {
  History& history = histories_[row.destination];
  history.arrivals[row.source] = number;
  history.latest = std::max(history.latest, row.delivered);
  last_delivery_ = {number, row.delivered};
}

void Recorder::write_complete_rows() {
  for (; !pending_.empty() && pending_.front().complete; ++rows_written_) {
    write(pending_.front().row);
    pending_.pop_front();
  }
}

void Recorder::write(const Row& row) {
  const bool is_message = row.is_message();
  out_ << fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", rows_written_, exact_ns(row.time), row.source,
      cell_if(row.has_destination(), row.destination),
      cell_if(is_message || row.kind == Row::Kind::stage, row.bytes), fmt::join(row.after, " "),
      fmt::join(row.follows, " "), row.delay > 0 ? exact_ns(row.delay) : "",
      Row::kind_names[static_cast<std::size_t>(row.kind)], cell_if(row.tag != 0, row.tag),
      cell_if(row.address.has_value(), row.address.value_or(0)), cell_if(row.held, 1),
      cell_if(!row.measured, 0), row.delivered != core::never ? exact_ns(row.delivered) : "", row.name);
}

}  // namespace lightloom::report

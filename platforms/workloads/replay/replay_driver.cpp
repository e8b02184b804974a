#include "lightloom/platforms/workloads/replay/replay_driver.hpp"

#include <algorithm>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::workloads {

void refuse_long_replay() { scenario::refuse("the run would last longer than the limit of 1e15 ns"); }

void ReplayDriver::attach(core::Context& shared, node::MessageService& service) {
  context_ = &shared;
  messages_ = &service;
  for (core::NodeId node = 0; node < service.nodes(); ++node) service.attach(node, *this);
}

core::Time ReplayDriver::now() const {
  if (context_->now() > ReplayRow::latest / coarsening()) refuse_long_replay();
  return context_->now() * coarsening();
}

core::Time ReplayDriver::wheel_time(core::Time time) const {
  return std::max(planning::ceil_div(time, coarsening()), context_->now());
}

// A timing wheel callback cannot be cancelled, so no wake-up is scheduled twice.
void ReplayDriver::schedule_wake() {
  if (is_over()) return context_->wheel.halt();
  const core::Time due = scheduler_.next_time();
  if (due == core::never || backed_up()) return;
  const core::Time next = wheel_time(due);
  if (!wakes_.empty() && *wakes_.begin() <= next) return;
  wakes_.insert(next);
  context_->wheel.early_at<&ReplayDriver::wake>(next, *this);
}

void ReplayDriver::wake() {
  begin_due_rows();
  wakes_.erase(wakes_.begin());
  schedule_wake();
}

void ReplayDriver::begin_due_rows() {
  while (!backed_up()) {
    const std::optional<std::uint64_t> row = scheduler_.begin_next(now());
    if (!row) return;
    begin(*row);
  }
}

void ReplayDriver::end(std::uint64_t number, core::Time when) {
  scheduler_.end(number, when);
  schedule_wake();
}

void ReplayDriver::count_messages(std::uint64_t created, scenario::Result& result) const {
  const core::MessageCounts& counts = context_->activity.messages;
  result.messages.created = created;
  result.messages.pending = created - counts.delivered - counts.dropped;
}

void ReplayDriver::trace_queued(std::uint64_t number, std::uint32_t bytes, core::Time since) const {
  for (core::Probe* probe : context_->probes) {
    const ReplayRow& row = scheduler_[number];
    probe->message_moved({.step = core::MessageEvent::Step::queued,
                          .time = since,
                          .source = row.source,
                          .destination = row.destination,
                          .bytes = bytes,
                          .tag = row.tag,
                          .counts_in_latency = row.measured,
                          .to_inbox = row.kind == ReplayRow::Kind::post,
                          .staged_at = row.address,
                          .name = row.name});
  }
}

}  // namespace lightloom::workloads

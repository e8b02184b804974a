#include "lightloom/platforms/workloads/traffic_sources.hpp"

#include <algorithm>
#include <cmath>

#include "lightloom/platforms/workloads/checked_payload.hpp"

namespace lightloom::workloads {

double Injection::load_of(std::uint64_t bytes, core::Time span) const {
  if (span == 0) return 0;
  return static_cast<double>(bytes) * 8 /
         (core::to_ns(span) * line_rate_gbps * static_cast<double>(senders.size()));
}

void TrafficSources::start(core::Context& context, node::MessageService& messages) {
  context_ = &context;
  messages_ = &messages;
  for (core::NodeId node = 0; node < messages.nodes(); ++node) {
    sources_.push_back({core::Random(context.seed, "traffic", node)});
    messages.attach(node, *this);
  }
  begin();
}

std::string TrafficSources::finish(scenario::Result& result) {
  const std::uint64_t pending = in_flight() - context_->activity.messages.dropped;
  result.fields.set("messages.created", created)
      .set("messages.pending", pending)
      .set("load.requested", injection.load);
  add_figures(result);
  const double offered = *result.fields.number("load.offered");
  const double accepted = *result.fields.number("load.accepted");
  result.fields.set("load.accepted_gbps", accepted * injection.line_rate_gbps);
  result.remarks.push_back({"load", fmt::format("{:.4f} offered, {:.4f} accepted ({:.3f} Gb/s a sender)",
                                                offered, accepted, accepted * injection.line_rate_gbps)});
  return wrong_;
}

void TrafficSources::generate(const DestinationRule& rule, std::uint64_t quota) {
  rule_ = &rule;
  generating_ = injection.load > 0;
  if (!generating_) return;
  for (const core::NodeId node : injection.senders) {
    sources_[node].quota = quota;
    context_->wheel.early_at<&TrafficSources::create>(context_->now() + gap(sources_[node].random, true),
                                                      *this, node);
  }
}

core::Time TrafficSources::gap(core::Random& random, bool first) const {
  // One trial in the time of 8 bytes: a cycle of the packet router.
  const double mean_gap = injection.message_time() / injection.load;
  const double trial = std::max(1.0, std::floor(std::min(64e3 / injection.line_rate_gbps, mean_gap)));
  double busy = trial;
  double idle = mean_gap - trial;
  if (injection.burst_messages) {
    busy = std::round(injection.message_time());
    const bool burst_ends = first || random.fraction() * *injection.burst_messages < 1;
    idle = burst_ends ? (mean_gap - busy) * *injection.burst_messages : 0;
  }
  const auto idle_trials =
      static_cast<double>(random.failures_before_success(trial / (trial + std::max(idle, 0.0))));
  constexpr double longest = 0x1p60;
  return static_cast<core::Time>(std::min(longest, (first ? 0 : busy) + idle_trials * trial));
}

void TrafficSources::create(std::uint64_t node) {
  if (!generating_) return;
  Source& source = sources_[node];
  const auto id = static_cast<core::NodeId>(node);
  ++created;
  source.waiting.push({context_->now(), (*rule_)(id, source.random), measuring});
  for (core::Probe* probe : context_->probes) {
    probe->message_moved({.step = core::MessageEvent::Step::queued,
                          .time = context_->now(),
                          .source = id,
                          .destination = source.waiting.back().destination,
                          .bytes = injection.message_bytes,
                          .counts_in_latency = measuring});
  }
  room_freed(id);
  if (--source.quota > 0) {
    context_->wheel.early_at<&TrafficSources::create>(context_->now() + gap(source.random, false), *this,
                                                      node);
  }
}

void TrafficSources::room_freed(core::NodeId node) {
  core::Fifo<Waiting>& waiting = sources_[node].waiting;
  while (!waiting.empty() && messages_->can_send(node)) {
    const Waiting next = waiting.pop();
    messages_->send({.source = node,
                     .destination = next.destination,
                     .bytes = injection.message_bytes,
                     .created = next.created,
                     .sender_note = handed_over_++,
                     .counts_in_latency = next.measured});
  }
}

void TrafficSources::fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) {
  fill_payload(message.sender_note, offset, into);
}

void TrafficSources::store(const node::Message& message, std::uint32_t offset,
                           std::span<const std::byte> from) {
  arrived_bytes += from.size();
  if (payload_matches(message.sender_note, offset, from) || !wrong_.empty()) return;
  wrong_ = fmt::format("a message from node {} reached node {} with other bytes than were sent",
                       message.source, message.destination);
}

void TrafficSources::delivered(const node::Message& message, core::Time /*arrival*/) {
  ++arrived;
  message_arrived(message.counts_in_latency);
}

}  // namespace lightloom::workloads

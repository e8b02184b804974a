#include "lightloom/platforms/workloads/traffic/traffic_sources.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "lightloom/platforms/workloads/checked_payload.hpp"

namespace lightloom::workloads {

double Injection::load_of(std::uint64_t bytes, core::Time span) const {
  if (span == 0) return 0;
  return static_cast<double>(bytes) * 8 /
         (core::to_ns(span) * line_rate_gbps * static_cast<double>(senders.size()));
}

std::vector<core::NodeId> Injection::senders_under(DestinationRule rule) const {
  constexpr int max_draws = 1024;
  std::vector<core::NodeId> active = senders;
  if (self_traffic) return active;
  std::erase_if(active, [&rule](core::NodeId node) {
    core::Random random(0, "self traffic", node);
    for (int draw = 0; draw < max_draws; ++draw) {
      if (rule(node, random) != node) return false;
    }
    return true;
  });
  return active;
}

void TrafficSources::start(core::Context& context, node::MessageService& messages) {
  context_ = &context;
  messages_ = &messages;
  backlog_ = Backlog(messages.nodes());
  for (core::NodeId node = 0; node < messages.nodes(); ++node) {
    sources_.push_back({core::Random(context.seed, "traffic", node)});
    messages.attach(node, *this);
    longest_reply_ = std::max(longest_reply_, messages.fabric().reply_delay(node, 0));
  }
  begin();
}

std::string TrafficSources::finish(scenario::Result& result) {
  result.messages.created = created;
  result.messages.pending = created - result.messages.delivered - result.messages.dropped;
  result.load = {.requested = injection.load};
  result.synchronise_fields();
  add_figures(result);
  result.synchronise_fields();
  scenario::LoadFigures& load = *result.load;
  load.accepted_gbps = load.accepted * injection.line_rate_gbps;
  result.remarks.push_back({"load", fmt::format("{:.4f} offered, {:.4f} accepted ({:.3f} Gb/s per sender)",
                                                load.offered, load.accepted, load.accepted_gbps)});
  return wrong_;
}

void TrafficSources::add_loads(const TrafficSnapshot& start, const TrafficSnapshot& end,
                               scenario::Result& result) const {
  const core::Time span = end.time - start.time;
  const std::uint64_t made = end.backlog.total().created - start.backlog.total().created;
  const std::uint64_t bytes = end.bytes - start.bytes;
  const std::uint64_t self_bytes = end.self_bytes - start.self_bytes;
  result.load->offered = injection.load_of(made * injection.message_bytes, span);
  result.load->accepted = injection.load_of(bytes, span);
  result.load->accepted_self = injection.load_of(self_bytes, span);
  if (10 * self_bytes <= bytes) return;
  result.warn(fmt::format(
      "{:.0f}% of the accepted load is nodes sending to themselves; workload.self_traffic=false excludes it",
      100 * static_cast<double>(self_bytes) / static_cast<double>(bytes)));
}

void TrafficSources::fail_as_stalled(scenario::Result& result) const {
  result.fail(core::fault::stall,
              fmt::format("{} messages wait for the fabric, which has stopped moving", in_flight()));
}

TrafficSnapshot TrafficSources::snapshot() const {
  const core::Fabric& fabric = messages_->fabric();
  return {context_->wheel.last_call(), backlog_,      arrived_bytes, self_bytes_,
          fabric.paused_time(),        fabric.usage()};
}

TrafficScales TrafficSources::scales() const {
  TrafficScales scales;
  // The dispersion of an on-off source with geometrically distributed bursts and pauses.
  if (injection.burst_messages)
    scales.dispersion = std::max(1.0, 2 * *injection.burst_messages * std::pow(1 - injection.load, 2));
  if (packets_ == 0) {
    scales.transit = static_cast<double>(context_->wheel.last_call());
    return scales;
  }
  const auto mean = [this](double sum) { return sum / static_cast<double>(packets_); };
  const double packets =
      std::ceil(static_cast<double>(injection.message_bytes) / messages_->fabric().payload_bytes());
  const double windows = std::ceil(packets / messages_->config().window_packets);
  scales.serialisation = packets * mean(packet_delays_.serialisation);
  // The factors allow for the slower packets, which have not yet arrived early in a run.
  scales.transit = 3 * (packets * mean(packet_delays_.arbitration) + scales.serialisation) +
                   2 * windows * std::max(static_cast<double>(longest_reply_), mean(packet_delays_.flight));
  scales.idle_latency = static_cast<double>(messages_->fabric().longest_idle_latency());
  scales.transit = std::max(scales.transit, scales.idle_latency);
  return scales;
}

std::size_t TrafficSources::generate(const DestinationRule& rule, std::uint64_t quota) {
  rule_ = &rule;
  generating_ = injection.load > 0;
  if (!generating_) return 0;
  gaps_ = Gaps(injection);
  const std::vector<core::NodeId> senders = injection.senders_under(rule);
  for (const core::NodeId node : senders) {
    sources_[node].quota = quota;
    context_->wheel.early_at<&TrafficSources::create>(context_->now() + gap(sources_[node].random, true),
                                                      *this, node);
  }
  scheduled_sources_ += senders.size();
  return senders.size();
}

TrafficSources::Gaps::Gaps(const Injection& injection) {
  // There is one Bernoulli trial per serialisation time of 8 bytes, which is the packet router's default
  // cycle.
  const double mean_gap = injection.message_time() / injection.load;
  trial = std::max(1.0, std::floor(std::min(64e3 / injection.line_rate_gbps, mean_gap)));
  busy = injection.burst_messages ? std::round(injection.message_time()) : trial;
  const double idle = (mean_gap - busy) * injection.burst_messages.value_or(1);
  idle_trials = core::Geometric(trial / (trial + std::max(idle, 0.0)));
}

core::Time TrafficSources::gap(core::Random& random, bool first) const {
  const bool pauses = !injection.burst_messages || first || random.fraction() * *injection.burst_messages < 1;
  const double idle = pauses ? static_cast<double>(gaps_.idle_trials.draw(random)) * gaps_.trial : 0;
  constexpr double longest = 0x1p60;
  return static_cast<core::Time>(std::min(longest, (first ? 0 : gaps_.busy) + idle));
}

void TrafficSources::create(std::uint64_t node) {
  --scheduled_sources_;
  if (!generating_) return;
  Source& source = sources_[node];
  const auto id = static_cast<core::NodeId>(node);
  ++created;
  core::NodeId destination = (*rule_)(id, source.random);
  while (destination == id && !injection.self_traffic) destination = (*rule_)(id, source.random);
  if (destination >= messages_->nodes())
    throw std::out_of_range(
        fmt::format("a traffic pattern sends to node {}, of {}", destination, messages_->nodes()));
  backlog_.add(context_->now(), id, destination);
  for (core::Probe* probe : context_->probes) {
    probe->message_moved({.step = core::MessageEvent::Step::queued,
                          .time = context_->now(),
                          .source = id,
                          .destination = destination,
                          .bytes = injection.message_bytes,
                          .counts_in_latency = measuring});
  }
  const Waiting message{context_->now(), destination, measuring};
  if (source.waiting.empty() && messages_->can_send(id)) {
    hand_over(id, message);
  } else {
    source.waiting.push(message);
    room_freed(id);
  }
  if (--source.quota > 0) {
    ++scheduled_sources_;
    context_->wheel.early_at<&TrafficSources::create>(context_->now() + gap(source.random, false), *this,
                                                      node);
  }
}

void TrafficSources::room_freed(core::NodeId node) {
  core::Fifo<Waiting>& waiting = sources_[node].waiting;
  while (!waiting.empty() && messages_->can_send(node)) hand_over(node, waiting.pop());
}

inline void TrafficSources::hand_over(core::NodeId node, const Waiting& message) {
  messages_->send({.source = node,
                   .destination = message.destination,
                   .bytes = injection.message_bytes,
                   .created = message.created,
                   .sender_note = handed_over_++,
                   .counts_in_latency = message.measured});
}

void TrafficSources::fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) {
  if (offset == 0) backlog_.enter_fabric(message.source);
  fill_payload(message.sender_note, offset, into);
}

void TrafficSources::store(const node::Message& message, std::uint32_t offset,
                           std::span<const std::byte> from) {
  arrived_bytes += from.size();
  if (message.source == message.destination) self_bytes_ += from.size();
  if (payload_matches(message.sender_note, offset, from) || !wrong_.empty()) return;
  wrong_ = fmt::format("a message from node {} reached node {} with corrupted data", message.source,
                       message.destination);
}

void TrafficSources::store_packet(const node::Message& message, std::uint32_t offset,
                                  const core::PacketPtr& packet) {
  ++packets_;
  packet_delays_.arbitration += static_cast<double>(packet->delays.arbitration);
  packet_delays_.serialisation += static_cast<double>(packet->delays.serialisation);
  packet_delays_.flight += static_cast<double>(packet->delays.flight);
  TrafficSources::store(message, offset, packet->payload);
}

void TrafficSources::delivered(const node::Message& message, core::Time /*arrival*/) {
  ++arrived;
  backlog_.remove(context_->now(), message.source, message.destination);
  longest_latency_ = std::max(longest_latency_, context_->now() - message.created);
  message_arrived(message.counts_in_latency);
}

void TrafficSources::abandoned(const node::Message& message) {
  ++arrived;
  backlog_.remove(context_->now(), message.source, message.destination);
  message_arrived(message.counts_in_latency);
}

}  // namespace lightloom::workloads

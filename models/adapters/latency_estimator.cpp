#include "lightloom/models/adapters/latency_estimator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::adapters {
namespace {

std::unique_ptr<core::Fabric> build_replica(const Medium& medium, core::Context& context) {
  if (!medium.build_replica) throw BadInput("a loosely timed Interconnect needs a Medium with build_replica");
  context.warns_of_faults = false;
  std::unique_ptr<core::Fabric> replica = medium.build_replica(context);
  if (context.wheel.next() != core::never || medium.context.failures.any()) {
    throw BadInput(
        "a loosely timed Interconnect cannot estimate a fabric that changes with time, as a reconfiguration "
        "or a failure does; set loosely_timed to false");
  }
  return replica;
}

}  // namespace

LatencyEstimator::LatencyEstimator(const Medium& medium)
    : context_(medium.context),
      replica_context_(medium.context.seed),
      replica_(build_replica(medium, replica_context_)),
      service_(replica_context_, *replica_, medium.messages),
      clocking_(replica_->clocking()),
      segment_bytes_(replica_->payload_bytes()),
      ports_(replica_->nodes()) {
  for (core::NodeId node = 0; node < ports_.size(); ++node) service_.attach(node, *this);
}

LatencyEstimator::Estimate LatencyEstimator::send(core::NodeId source, core::NodeId destination,
                                                  std::uint32_t bytes, core::Time when) {
  Kind& kind = kind_of(source, destination, bytes);
  const core::Time latency = latency_at(when, kind);
  count(kind, when, latency);
  return {latency, kind.cost->activity.messages.delivered > 0};
}

core::Time LatencyEstimator::mean_round_trip(core::NodeId initiator, core::NodeId target,
                                             std::uint32_t request_bytes, std::uint32_t response_bytes) {
  constexpr std::uint64_t starts = 64;
  core::Time sum = 0;
  for (std::uint64_t index = 0; index < starts; ++index) {
    const core::Time start = (2 * index + 1) * clocking_.period_ticks * clocking_.tick / (2 * starts);
    const core::Time request = latency_at(start, kind_of(initiator, target, request_bytes));
    sum += request + latency_at(start + request, kind_of(target, initiator, response_bytes));
  }
  return sum / starts;
}

inline core::Time LatencyEstimator::latency_at(core::Time when, Kind& kind) {
  const std::uint64_t tick = clocking_.tick == 1 ? when : (when + clocking_.tick - 1) / clocking_.tick;
  return tick * clocking_.tick - when +
         latency_from(clocking_.period_ticks == 1 ? 0 : tick % clocking_.period_ticks, kind);
}

inline LatencyEstimator::Kind& LatencyEstimator::kind_of(core::NodeId source, core::NodeId destination,
                                                         std::uint32_t bytes) {
  const bool changes = ports_[source].destination != destination;
  const std::uint32_t hash =
      (source * 0x9e37'79b9 + destination * 0x85eb'ca6b + (2 * bytes + (changes ? 1 : 0)) * 0xc2b2'ae35) >>
      20;
  Kind*& recent = recent_kinds_[hash];
  const bool is_hit = recent != nullptr && recent->source == source && recent->destination == destination &&
                      recent->bytes == bytes && recent->changes_destination == changes;
  if (!is_hit) recent = &find_or_add_kind(source, destination, bytes, changes);
  return *recent;
}

LatencyEstimator::Kind& LatencyEstimator::find_or_add_kind(core::NodeId source, core::NodeId destination,
                                                           std::uint32_t bytes, bool changes) {
  constexpr std::size_t max_kinds = 1 << 22;
  if (kind_count_ == max_kinds) {
    kinds_.clear();
    recent_kinds_.fill(nullptr);
    costs_.clear();
    kind_count_ = 0;
  }
  core::PairTable<Kind>& pairs = kinds_[bytes];
  const auto [index, is_new] =
      pairs.open((std::uint64_t{source} << 32 | destination) << 1 | (changes ? 1U : 0U));
  if (!is_new) return pairs[index];
  ++kind_count_;
  return pairs[index] = {source, destination, bytes, changes};
}

// A later message never arrives earlier. So if the samples on both sides of a tick arrive at the same time, a
// message from that tick does too.
inline core::Time LatencyEstimator::latency_from(std::uint64_t tick, Kind& kind) {
  auto& samples = kind.samples;
  const auto next = std::ranges::lower_bound(samples, tick, {}, &Sample::tick);
  if (next != samples.end() && next->tick == tick) return next->latency;
  if (samples.size() >= 2) {
    const Sample& after = next == samples.end() ? samples.front() : *next;
    const Sample& before = next == samples.begin() ? samples.back() : next[-1];
    const auto time_until_after = [&](std::uint64_t from) {
      return (after.tick + clocking_.period_ticks - from) % clocking_.period_ticks * clocking_.tick;
    };
    if (before.latency == time_until_after(before.tick) + after.latency)
      return time_until_after(tick) + after.latency;
  }
  return samples.insert(next, {tick, measure(tick, kind)})->latency;
}

core::Time LatencyEstimator::measure(std::uint64_t tick, Kind& kind) {
  const core::Context::Entry entry(replica_context_);
  const Port& port = ports_[kind.source];
  // A chance bit error must not become part of every estimate.
  constexpr int max_attempts = 8;
  core::Time latency = 0;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    if (port.replica_destination != port.destination) simulate(kind.source, port.destination, 0, 0);
    latency = simulate(kind.source, kind.destination, kind.bytes, tick);
    const core::MessageCounts& counts = replica_context_.activity.messages;
    if (counts.retransmitted + counts.dropped == 0) break;
  }
  Cost cost{.delays = delays_};
  cost.activity.add_traffic(replica_context_.activity);
  kind.cost =
      &costs_.try_emplace(std::bit_cast<std::array<std::byte, sizeof cost>>(cost), cost).first->second;
  return latency;
}

core::Time LatencyEstimator::simulate(core::NodeId source, core::NodeId destination, std::uint32_t bytes,
                                      std::uint64_t tick) {
  const std::uint64_t earliest = replica_context_.now() / clocking_.tick + 1;
  const std::uint64_t period = clocking_.period_ticks;
  const core::Time start = (earliest + (tick + period - earliest % period) % period) * clocking_.tick;
  replica_context_.wheel.run_until(start);
  replica_context_.activity = {};
  arrival_ = core::never;
  ports_[source].replica_destination = destination;
  service_.send({.source = source, .destination = destination, .bytes = bytes, .counts_in_latency = false});
  replica_context_.wheel.run_until(core::never);
  return std::min(arrival_, replica_context_.now()) - start;
}

inline void LatencyEstimator::count(const Kind& kind, core::Time when, core::Time latency) {
  core::Activity& activity = context_.activity;
  activity.add_traffic(kind.cost->activity);
  ports_[kind.source].destination = kind.destination;
  core::EstimatedTraffic& estimated = activity.estimated;
  ++estimated.messages;
  estimated.last_arrival = std::max(estimated.last_arrival, when + latency);
  estimated.busiest_port_bytes =
      std::max({estimated.busiest_port_bytes, ports_[kind.source].sent_bytes += kind.bytes,
                ports_[kind.destination].received_bytes += kind.bytes});
  if (kind.cost->activity.messages.delivered == 0) {
    return context_.report(core::fault::link_down, fmt::format("no message gets from node {} to node {}",
                                                               kind.source, kind.destination));
  }
  // As in an exact run, the wait for a tick counts as arbitration.
  core::Delays delays = kind.cost->delays;
  const core::Time waiting = latency - std::min(latency, delays.serialisation + delays.flight);
  delays.arbitration = kind.bytes <= segment_bytes_ ? waiting : std::min(delays.arbitration, waiting);
  context_.latency.add(latency, delays);
}

}  // namespace lightloom::adapters

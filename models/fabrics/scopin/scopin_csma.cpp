#include "lightloom/models/fabrics/scopin/scopin_csma.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lightloom::fabrics {

ScopinCsma::ScopinCsma(const char* name, core::Context& shared, const ScopinConfig& hardware,
                       const CsmaRules& rules)
    : ScopinAccess(name, shared, hardware),
      rules_(rules),
      jam_time_(std::max<core::Time>(
          1, core::serialisation_time(rules.jam_bytes, hardware.optics.port_rate_gbps()))),
      deferring_(hardware.nodes()) {
  stations_.reserve(hardware.nodes());
  for (core::NodeId node = 0; node < hardware.nodes(); ++node)
    stations_.push_back({core::Random(shared.seed, "back-off", node)});
}

// A back-off slot is the longest time for which a collision can block a wavelength. Within a star, that is
// the time to detect the other sender, to jam, and to see the jam end. A sender in another cluster cannot be
// sensed, so it can collide with any part of a burst.
core::Time ScopinCsma::slot_for(const core::Packet& packet) const {
  const core::Time round_trip = network.round_trip(packet.source, packet.destination);
  const bool is_local = network.cluster_of(packet.source) == network.cluster_of(packet.destination);
  return is_local ? 2 * round_trip + jam_time_ : network.duration_of(packet) + round_trip;
}

void ScopinCsma::contend(std::uint64_t node) {
  if (rules_.persistence >= 1) return send_if_idle(node);
  if (defers(node)) return;
  const std::uint64_t slots = stations_[node].random.failures_before_success(rules_.persistence);
  context.wheel.at<&ScopinCsma::send_if_idle>(context.now() + slots * slot_for(*first_packet(node)), *this,
                                              node);
}

bool ScopinCsma::defers(std::uint64_t node) {
  const core::Packet& packet = *first_packet(node);
  if (!network.senses_carrier(packet)) return false;
  deferring_[network.cluster_of(packet.source) * network.config().cluster_size +
             network.wavelength_of(packet)]
      .push_back(packet.source);
  return true;
}

void ScopinCsma::carrier_ended(std::uint32_t cluster, std::uint32_t wavelength) {
  std::vector<core::NodeId>& waiting = deferring_[cluster * network.config().cluster_size + wavelength];
  if (waiting.empty()) return;
  woken_.swap(waiting);
  for (const core::NodeId node : woken_) contend(node);
  woken_.clear();
}

void ScopinCsma::send_if_idle(std::uint64_t node) {
  if (defers(node)) return;
  Station& station = stations_[node];
  station.start = context.now();
  station.obstructed = false;
  ++station.generation;
  station.burst = launch(node);
  await_outcome(node, context.now() + network.duration_of(*first_packet(node)));
}

void ScopinCsma::await_outcome(std::uint64_t node, core::Time end) {
  const core::Packet& packet = *first_packet(node);
  stations_[node].end = end;
  context.wheel.at<&ScopinCsma::end_attempt>(end + network.round_trip(packet.source, packet.destination),
                                             *this, token_of(node));
}

void ScopinCsma::obstructed(core::NodeId sender, ScopinNetwork::Obstacle obstacle, core::Time detected) {
  if (!std::exchange(stations_[sender].obstructed, true)) count(obstacle);
  context.wheel.at<&ScopinCsma::jam>(detected, *this, token_of(sender));
}

void ScopinCsma::jam(std::uint64_t token) {
  const auto node = static_cast<core::NodeId>(token);
  Station& station = stations_[node];
  const core::Time end = context.now() + jam_time_;
  if (token != token_of(node) || end >= station.end) return;
  ++station.generation;
  network.cut_short(station.burst, end - station.start);
  await_outcome(node, end);
}

void ScopinCsma::end_attempt(std::uint64_t token) {
  const auto node = static_cast<core::NodeId>(token);
  if (token != token_of(node)) return;
  Station& station = stations_[node];
  if (!station.obstructed) {
    station.failures = 0;
    retire(node);
  } else if (++station.failures == rules_.attempts) {
    station.failures = 0;
    give_up(node, fmt::format("it hit a collision or a busy receiver {} times in a row", rules_.attempts));
  } else {
    const std::uint64_t slots =
        station.random.below(std::uint64_t{1} << std::min(station.failures, rules_.backoff_limit));
    context.wheel.at<&ScopinCsma::contend>(context.now() + slots * slot_for(*first_packet(node)), *this,
                                           node);
  }
}

}  // namespace lightloom::fabrics

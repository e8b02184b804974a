#include "lightloom/models/fabrics/scopin/scopin_network.hpp"

#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {

ScopinNetwork::ScopinNetwork(const sc_core::sc_module_name& name, core::Context& context,
                             const ScopinConfig& config, Observer& observer)
    : sc_module(name),
      context_(context),
      config_(config),
      observer_(observer),
      plan_(config.cluster_size),
      clusters_(config.torus.clusters()),
      star_flight_(core::from_ns(config.optics.flight_ns(config.star_m))),
      fibre_flight_(core::from_ns(config.optics.flight_ns(config.fibre_m))),
      preamble_(core::from_ns(config.optics.guard_ns()) + core::from_ns(config.grid.receiver_tuning_ns)),
      decoding_(core::from_ns(config.optics.fec_latency_ns)),
      full_packet_time_(config.packet_time(config.payload_bytes)),
      feeders_(std::size_t{config.torus.fibres()} * plan_.wavelengths(), ~0U) {
  const std::uint32_t channels = config.usable_bands();
  if (channels < plan_.wavelengths()) {
    throw BadInput(fmt::format("the wavelength plan needs {} channels, and the devices have {}",
                               plan_.wavelengths(), channels));
  }
  for (std::uint32_t fibres = 0; fibres <= config.torus.longest_distance(); ++fibres) {
    error_rates_.emplace_back(config.optics.ber_of(config.path(fibres)), config.optics.transceiver.fec);
  }

  const double rate = config.optics.port_rate_gbps();
  lasers_.reserve(config.nodes());
  receivers_.reserve(config.nodes());
  for (core::NodeId node = 0; node < config.nodes(); ++node) {
    const std::uint32_t place = node % config.cluster_size;
    places_.push_back({node / config.cluster_size, place});
    const devices::LaserBank::Config laser{
        node, 1, rate, channels, core::from_ns(config.grid.laser_tuning_ns), plan_.home(place)};
    const devices::ReceiverBank::Config receiver{
        node, 1, rate, channels, core::from_ns(config.grid.receiver_tuning_ns), place, decoding_};
    lasers_.emplace_back(context, laser).connect(laser_fibres_);
    receivers_.emplace_back(context, receiver).connect(receiver_wires_);
  }
  media_.reserve(clusters_ + config.torus.fibres());
  for (std::uint32_t cluster = 0; cluster < clusters_; ++cluster)
    add_medium(star_flight_, fmt::format("star {}", cluster));
  for (std::uint32_t fibre = 0; fibre < config.torus.fibres(); ++fibre) {
    add_medium(fibre_flight_,
               fmt::format("fibre {} to {}", config.torus.near_end(fibre), config.torus.far_end(fibre)));
  }
  if (context.failures.any()) routes_.assign(config.nodes(), std::make_shared<FibreTorus>(config.torus));
  busy_.resize(std::size_t{media()} * plan_.wavelengths());
}

void ScopinNetwork::add_medium(core::Time flight, std::string label) {
  devices::StarCoupler::Config coupler{config_.cluster_size, flight, config_.optics.port_rate_gbps(), media(),
                                       std::move(label),     this};
  media_.emplace_back(context_, std::move(coupler)).connect(medium_ends_);
}

core::Time ScopinNetwork::duration_of(const core::Packet& packet) const {
  return preamble_ +
         (packet.size() == config_.payload_bytes ? full_packet_time_ : config_.packet_time(packet.size()));
}

core::Time ScopinNetwork::flight(core::NodeId source, core::NodeId destination) const {
  return flight_over(routes_of(source).distance(cluster_of(source), cluster_of(destination)));
}

std::uint32_t ScopinNetwork::next_medium(const FibreTorus& routes, std::uint32_t medium,
                                         const core::Packet& packet) const {
  const std::uint32_t here = medium < clusters_ ? medium : config_.torus.far_end(medium - clusters_);
  const std::uint32_t target = cluster_of(packet.destination);
  return here == target ? target : clusters_ + routes.fibre_towards(here, target);
}

[[gnu::flatten]] std::uint32_t ScopinNetwork::launch(core::PacketPtr packet) {
  const core::NodeId source = packet->source;
  packet->delays.serialisation = duration_of(*packet);
  const std::uint32_t fibres =
      routes_of(source).distance(cluster_of(source), cluster_of(packet->destination));
  packet->delays.flight = flight_over(fibres) + decoding_;
  const std::uint32_t burst = bursts_.put({.launched = context_.now(),
                                           .medium = cluster_of(source),
                                           .routes = routes_.empty() ? nullptr : routes_[source]});
  devices::Light light{.start = context_.now(),
                       .duration = packet->delays.serialisation,
                       .bits = config_.optics.line_bits(packet->size() + config_.framing_bytes),
                       .error_rate = error_rate_of(fibres, 0),
                       .preamble = preamble_,
                       .burst = burst};
  light.packet = std::move(packet);
  lasers_[source].shine(0, light);
  return burst;
}

void ScopinNetwork::cut_short(std::uint32_t burst, core::Time duration) {
  devices::Light& light = bursts_[burst].light;
  bursts_[burst].lost = true;
  light.duration = duration;
  lasers_[light.source].cut_short(duration);
  for_each_medium(*light.packet, [&](std::uint32_t medium, core::Time /*offset*/) {
    media_[medium].cut_short(burst, duration);
  });
  receivers_[light.packet->destination].cut_short(burst, duration);
}

void ScopinNetwork::out_of_laser(std::uint32_t /*laser*/, const devices::Light& light) {
  bursts_[light.burst].light = light;
  enter_medium(light.burst);
}

// A burst is passed to a medium only when its first bit enters, because until then it could be truncated.
[[gnu::flatten]] void ScopinNetwork::enter_medium(std::uint64_t number) {
  Burst& burst = bursts_[number];
  devices::Light& entering = burst.light;
  entering.start = context_.now();
  if (burst.routes && !survives_medium(burst, entering)) {
    // Until it has left the earlier media, the burst may still collide there.
    return context_.wheel.at<&ScopinNetwork::end_destroyed_burst>(entering.end() + 1, *this, number);
  }
  if (burst.medium >= clusters_) set_routing_node(burst);
  media_[burst.medium].shine(0, entering);
  if (burst.medium == cluster_of(entering.packet->destination)) {
    if (!burst.lost) claim_receiver(entering);
    return;
  }
  context_.wheel.at<&ScopinNetwork::enter_medium>(context_.now() + flight_through(burst.medium), *this,
                                                  number);
  burst.previous_medium = std::exchange(
      burst.medium,
      next_medium(burst.routes ? *burst.routes : config_.torus, burst.medium, *entering.packet));
}

void ScopinNetwork::set_routing_node(const Burst& burst) {
  std::uint32_t& feeder = feeders_[(burst.medium - clusters_) * plan_.wavelengths() + burst.light.wavelength];
  context_.activity.switchings +=
      static_cast<unsigned>(std::exchange(feeder, burst.previous_medium) != burst.previous_medium);
}

void ScopinNetwork::claim_receiver(const devices::Light& entering) {
  devices::Light window = entering;
  window.start += star_flight_;
  devices::ReceiverBankCore& receiver = receivers_[entering.packet->destination];
  if (receiver.is_free_for(window)) {
    receiver.listen(0, window);
  } else {
    obstruct(entering, Obstacle::busy_receiver);
  }
}

void ScopinNetwork::collided(const devices::Light& earlier, const devices::Light& later) {
  obstruct(earlier, Obstacle::collision);
  obstruct(later, Obstacle::collision);
}

// The notification travels back along the burst's path, and out through the sender's star.
void ScopinNetwork::obstruct(const devices::Light& entering, Obstacle obstacle) {
  Burst& burst = bursts_[entering.burst];
  burst.lost = true;
  observer_.obstructed(entering.source, obstacle,
                       context_.now() + (entering.start - burst.launched) + star_flight_);
}

void ScopinNetwork::out_of_medium(std::uint32_t medium, const devices::Light& light) {
  Busy& busy = busy_[std::size_t{medium} * plan_.wavelengths() + light.wavelength];
  busy.total += light.end() - std::max(light.start, std::exchange(busy.until, light.end()));
  if (medium >= clusters_) return;
  const core::NodeId destination = light.packet->destination;
  if (medium == cluster_of(destination)) {
    Burst& burst = bursts_[light.burst];
    burst.light.packet.reset();
    burst.routes.reset();
    bursts_.release(light.burst);
    if (!burst.lost) receivers_[destination].shine(0, light);
  }
  observer_.carrier_ended(medium, light.wavelength);
}

void ScopinNetwork::out_of_receiver(std::uint32_t node, const devices::Light& light) {
  observer_.received_at(node, light.packet);
}

std::vector<core::ResourceUse> ScopinNetwork::usage() const {
  std::vector<core::ResourceUse> uses;
  uses.reserve(busy_.size() + 2 * lasers_.size());
  for (std::size_t index = 0; index < busy_.size(); ++index) {
    uses.push_back({fmt::format("{}, wavelength {}", media_[index / plan_.wavelengths()].label(),
                                index % plan_.wavelengths()),
                    busy_[index].total});
  }
  for (core::NodeId node = 0; node < config_.nodes(); ++node) {
    uses.push_back({fmt::format("transmitter {}", node), lasers_[node].busy_time_so_far()});
    uses.push_back({fmt::format("receiver {}", node), receivers_[node].busy_time()});
  }
  return uses;
}

}  // namespace lightloom::fabrics

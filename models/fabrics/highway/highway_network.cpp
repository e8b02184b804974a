#include "lightloom/models/fabrics/highway/highway_network.hpp"

#include <utility>

#include <fmt/core.h>

namespace lightloom::fabrics {

HighwayNetwork::HighwayNetwork(const sc_core::sc_module_name& name, core::Context& context,
                               const HighwayConfig& config)
    : sc_module(name),
      context_(context),
      config_(config),
      electrical_delay_(core::from_ns(2 * config.host.latency_ns + config.bus.array_ns)),
      spans_(config.farthest() + 1),
      by_node_(config.nodes) {
  for (std::uint32_t distance = 1; distance < spans_.size(); ++distance) {
    spans_[distance] = {
        core::from_ns(planning::flight_ns(config.bus, distance) + config.optics.fec_latency_ns),
        core::ErrorRate(config.ber_at(distance), config.optics.transceiver.fec)};
  }
  const devices::TransceiverPool pool = config.pool();
  devices::SmartPixelArray::Config part = config.array(0);
  for (core::NodeId node = 0; node < config.nodes; ++node) {
    part.node = node;
    devices::SmartPixelArray& array = arrays_.add(context, part, pool);
    array.to_highway.connect(relays_);
    array.to_host.connect(hosts_.emplace_back(*this, node));
    array.connect_credits(by_node_);
    by_node_[node] = &array;
  }
}

void HighwayNetwork::inject(core::PacketPtr packet) {
  const core::NodeId source = packet->source;
  const core::NodeId destination = packet->destination;
  by_node_[source]->host_sends(destination, {.packet = std::move(packet)});
}

core::Time HighwayNetwork::reply_delay(core::NodeId source, core::NodeId destination) const {
  return electrical_delay_ + span(source, destination).flight;
}

std::vector<core::ResourceUse> HighwayNetwork::usage() const {
  std::vector<core::ResourceUse> uses;
  uses.reserve(3 * by_node_.size());
  for (core::NodeId node = 0; node < nodes(); ++node) {
    uses.push_back({fmt::format("uplink {}", node), arrays_[node].uplink_busy_time()});
    uses.push_back({fmt::format("busiest link from array {}", node), arrays_[node].link_busy_time()});
    uses.push_back({fmt::format("downlink {}", node), arrays_[node].downlink_busy_time()});
  }
  return uses;
}

bool HighwayNetwork::has_direct_path(core::NodeId source, core::NodeId destination) const {
  const core::Failures& failures = context_.failures;
  if (failures.is_known_down({core::router_id(source), core::router_id(destination)})) return false;
  return source == destination ||
         !failures.is_known_down({core::link_id(source, destination), core::laser_id(source)});
}

void HighwayNetwork::along_highway(std::uint32_t destination, const devices::Light& light) {
  const Span& route = span(light.source, destination);
  devices::Light arriving = light;
  arriving.start += route.flight;
  arriving.error_rate = route.error_rate;
  if (context_.failures.any()) {
    const auto [failure, loss_db] =
        context_.failures.damage({core::link_id(light.source, destination), core::laser_id(light.source),
                                  core::router_id(light.source), core::router_id(destination)},
                                 light.start, arriving.end());
    if (failure) {
      by_node_[destination]->light_lost(arriving);
      return context_.failures.lose(sink(), light.packet, *failure, arriving.end());
    }
    const std::uint32_t distance = devices::ring_distance(light.source, destination, nodes());
    if (loss_db > 0 && distance > 0)
      arriving.error_rate =
          degraded_.error_rate(config_.optics, distance, loss_db, [&] { return config_.path(distance); });
  }
  arriving.packet->delays.flight += route.flight;
  by_node_[destination]->light_arrives(light.source, arriving);
}

}  // namespace lightloom::fabrics

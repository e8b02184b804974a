#include "lightloom/models/fabrics/highway/switched_cluster.hpp"

#include <utility>

#include <fmt/core.h>

namespace lightloom::fabrics {

SwitchedCluster::SwitchedCluster(const sc_core::sc_module_name& name, core::Context& context,
                                 const Config& config)
    : sc_module(name),
      context_(context),
      config_(config),
      latency_(core::from_ns(config.shared.latency_ns)),
      uplinks_(config.nodes, devices::SerialLink(config.host_gbps)),
      switch_(config.shared.gbps),
      downlinks_(uplinks_) {}

core::Time SwitchedCluster::cross(devices::SerialLink& link, core::Packet& packet) {
  packet.delays.serialisation += link.duration(size_of(packet));
  return link.carry(context_.now(), size_of(packet));
}

void SwitchedCluster::count_on_host_link(const core::Packet& packet) {
  context_.activity.wire_bits += 8 * size_of(packet);
  context_.activity.host_wire_bits += 8 * size_of(packet);
}

void SwitchedCluster::inject(core::PacketPtr packet) {
  const core::Time left = cross(uplinks_[packet->source], *packet);
  count_on_host_link(*packet);
  context_.wheel.at<&SwitchedCluster::enter_switch>(left, *this, in_flight_.put(std::move(packet)));
}

bool SwitchedCluster::survives(std::uint64_t index, core::NodeId host, core::Time first, core::Time last) {
  if (!context_.failures.any()) return true;
  const auto failure =
      context_.failures.damage({host_link_id(host), core::router_id(0)}, first, last).failure;
  if (failure) context_.failures.lose(sink(), in_flight_.take(index), *failure, last);
  return !failure;
}

void SwitchedCluster::enter_switch(std::uint64_t index) {
  const core::NodeId source = in_flight_[index]->source;
  const core::Time duration = uplinks_[source].duration(size_of(*in_flight_[index]));
  if (!survives(index, source, context_.now() - duration, context_.now())) return;
  context_.wheel.at<&SwitchedCluster::leave_switch>(cross(switch_, *in_flight_[index]), *this, index);
}

void SwitchedCluster::leave_switch(std::uint64_t index) {
  core::Packet& packet = *in_flight_[index];
  ++context_.activity.hops;
  context_.activity.routed_bits += 8 * size_of(packet);
  count_on_host_link(packet);
  context_.trace({0, context_.now(), packet.source, packet.destination, packet});
  packet.delays.flight = latency_;
  const core::Time arrival = cross(downlinks_[packet.destination], packet) + latency_;
  if (!survives(index, packet.destination, context_.now(), arrival)) return;
  context_.wheel.at<&SwitchedCluster::reach_host>(arrival, *this,
                                                  std::uint64_t{packet.destination} << 32 | index);
}

void SwitchedCluster::reach_host(std::uint64_t host_and_index) {
  sink().arrived_at(static_cast<core::NodeId>(host_and_index >> 32),
                    in_flight_.take(static_cast<std::uint32_t>(host_and_index)));
}

std::vector<core::ResourceUse> SwitchedCluster::usage() const {
  std::vector<core::ResourceUse> uses{{"switch", switch_.busy_time(context_.now())}};
  for (core::NodeId node = 0; node < nodes(); ++node) {
    uses.push_back({fmt::format("uplink {}", node), uplinks_[node].busy_time(context_.now())});
    uses.push_back({fmt::format("downlink {}", node), downlinks_[node].busy_time(context_.now())});
  }
  return uses;
}

}  // namespace lightloom::fabrics

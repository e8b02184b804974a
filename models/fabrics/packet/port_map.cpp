#include "lightloom/models/fabrics/packet/port_map.hpp"

#include <numeric>

#include <fmt/core.h>

namespace lightloom::fabrics {

PortMap::PortMap(const PacketConfig& config, const SwitchBank& switches)
    : config_(config), switches_(switches) {
  const topology::Topology& first = config.topologies.front();
  const std::vector<topology::Link>& fixed =
      config.topologies.size() == 1 ? first.links : config.plan.fixed_links;

  std::vector<std::uint32_t> used(first.routers());
  const auto take_port = [&used](topology::Router router) {
    return Attachment{router, static_cast<std::uint16_t>(used[router]++)};
  };
  for (const topology::Router router : first.processor_routers()) nodes_.push_back(take_port(router));
  std::vector<std::pair<Attachment, Attachment>> links;
  links.reserve(fixed.size());
  for (const topology::Link& link : fixed) links.emplace_back(take_port(link.low), take_port(link.high));
  for (const topology::Router router : switches.routers()) ends_.push_back(take_port(router));

  first_.resize(used.size() + 1);
  std::partial_sum(used.begin(), used.end(), first_.begin() + 1);
  ports_.resize(first_.back());
  for (core::NodeId node = 0; node < nodes(); ++node)
    ports_[address_of(nodes_[node])] = {
        .delay = config.link.cycle, .router = nodes_[node].router, .peer = node};
  for (const auto& [one, other] : links) {
    ports_[address_of(one)] = {.router = one.router, .kind = Kind::fixed};
    ports_[address_of(other)] = {.router = other.router, .kind = Kind::fixed};
    join(one, other, 0);
    join(other, one, 0);
  }
  for (std::uint32_t end = 0; end < ends_.size(); ++end)
    ports_[address_of(ends_[end])] = {.router = ends_[end].router, .end = end, .kind = Kind::switched};
  connect(first);
}

void PortMap::connect(const topology::Topology& topology) {
  for (std::uint32_t end = 0; end < ends_.size(); ++end) {
    Port& port = ports_[address_of(ends_[end])];
    if (port.busy > 0) earlier_[{port.router, port.peer}] += std::exchange(port.busy, 0);
    port.peer = nowhere;
    if (const std::optional<SwitchBank::Circuit> circuit = switches_.follow(end))
      join(ends_[end], ends_[circuit->end], circuit->latency);
  }
  const topology::Adjacency adjacency(topology);
  towards_.assign(ports_.size(), no_port);
  for (std::uint32_t address = 0; address < ports_.size(); ++address) {
    const Port& port = ports_[address];
    if (port.kind == Kind::node || port.peer == nowhere) continue;
    const std::uint16_t neighbour = neighbour_index(adjacency, port.router, port.peer);
    if (neighbour != no_port)
      towards_[first_[port.router] + neighbour] = static_cast<std::uint16_t>(address - first_[port.router]);
  }
}

void PortMap::join(Attachment from, Attachment to, core::Time delay) {
  Port& port = ports_[address_of(from)];
  port.peer = to.router;
  port.peer_port = to.port;
  port.delay = config_.link.next_edge(delay) + config_.link_cycles * config_.link.cycle;
}

PortMap::BusyTimes PortMap::busy_times() const {
  BusyTimes times = earlier_;
  for (const topology::Topology& topology : config_.topologies) {
    for (const topology::Link& link : topology.links) {
      times.try_emplace({link.low, link.high});
      times.try_emplace({link.high, link.low});
    }
  }
  for (const Port& port : ports_) {
    if (port.kind != Kind::node && port.busy > 0) times[{port.router, port.peer}] += port.busy;
  }
  return times;
}

std::vector<core::ResourceUse> PortMap::link_usage() const {
  const topology::Topology& names = config_.topologies.front();
  std::vector<core::ResourceUse> uses;
  for (const auto& [link, busy] : busy_times())
    uses.push_back({fmt::format("link {} to {}", names.label(link.first), names.label(link.second)), busy});
  return uses;
}

}  // namespace lightloom::fabrics

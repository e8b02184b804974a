#include "lightloom/models/fabrics/packet/port_map.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <fmt/core.h>

namespace lightloom::fabrics {

PortMap::PortMap(const PacketConfig& config, const SwitchBank& switches)
    : config_(config), switches_(switches) {
  const topology::Topology& first = config.topologies.front();
  const std::vector<topology::Link>& fixed = config.has_plan() ? config.plan.fixed_links : first.links;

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
        .delay = config.link.cycle * (first.host_cycles.empty() ? 1 : first.host_cycles[node]),
        .router = nodes_[node].router,
        .peer = node};
  for (const auto& [one, other] : links) {
    ports_[address_of(one)] = {.router = one.router, .kind = Kind::fixed};
    ports_[address_of(other)] = {.router = other.router, .kind = Kind::fixed};
    join(one, other);
    join(other, one);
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
      join(ends_[end], ends_[circuit->end]);
  }
  assign_links(topology);
  std::vector<std::uint32_t> all(links_.size());
  std::iota(all.begin(), all.end(), 0);
  use_links(all);
}

void PortMap::assign_links(const topology::Topology& topology) {
  const std::vector<topology::Topology>& known = config_.topologies;
  const auto same = std::ranges::find_if(known, [&](const topology::Topology& each) {
    return each.name == topology.name && each.links == topology.links;
  });
  if (same == known.end()) throw std::logic_error(topology.name + " is not one of the network's topologies");
  links_ = link_models(config_, static_cast<std::size_t>(same - known.begin()));
  has_parallel_links_ = std::ranges::adjacent_find(topology.links) != topology.links.end();
  link_of_port_.assign(ports_.size(), nowhere);
  port_of_link_.assign(links_.size(), nowhere);
  for (std::uint32_t address = 0; address < ports_.size(); ++address) {
    const Port& port = ports_[address];
    if (port.kind == Kind::node || port.peer == nowhere || port.peer < port.router) continue;
    auto link = static_cast<std::uint32_t>(topology.links_between(port.router, port.peer).first);
    while (port_of_link_.at(link) != nowhere) ++link;
    port_of_link_[link] = address;
    const core::Time switching =
        port.kind == Kind::switched ? config_.link.next_edge(switches_.follow(port.end)->latency) : 0;
    const std::array both_ends{address, address_of({port.peer, port.peer_port})};
    for (std::size_t direction = 0; direction < 2; ++direction) {
      link_of_port_[both_ends.at(direction)] = link;
      Port& end = ports_[both_ends.at(direction)];
      end.delay = switching + links_[link].cycles.at(direction) * config_.link.cycle;
      end.is_plain = !links_[link].is_optical && !links_[link].has_flight;
    }
  }
}

void PortMap::use_links(std::span<const std::uint32_t> links) {
  towards_.assign(ports_.size(), no_port);
  std::vector<std::uint32_t> next = first_;
  for (const std::uint32_t link : links) {
    const Port& port = port_of_link(link);
    towards_[next[port.router]++] = static_cast<std::uint16_t>(port_of_link_[link] - first_[port.router]);
    towards_[next[port.peer]++] = port.peer_port;
  }
}

std::uint16_t PortMap::least_loaded_towards(topology::Router router, std::uint16_t neighbour,
                                            const devices::PacketRouterCore& state) const {
  std::uint16_t best = towards(router, neighbour);
  if (best == no_port) return best;
  const topology::Router peer = ports_[address_of({router, best})].peer;
  const auto is_parallel = [&](int index) {
    const std::uint16_t port = index < 0 ? no_port : towards(router, static_cast<std::uint16_t>(index));
    return port != no_port && ports_[address_of({router, port})].peer == peer;
  };
  const auto load = [&state](std::uint16_t port) {
    return std::pair(state.busy_cycles(port) + state.queued_flits(port), state.outstanding_flits(port));
  };
  for (const int step : {-1, 1}) {
    for (int index = neighbour + step; is_parallel(index); index += step) {
      const std::uint16_t port = towards(router, static_cast<std::uint16_t>(index));
      if (load(port) < load(best)) best = port;
    }
  }
  return best;
}

void PortMap::join(Attachment from, Attachment to) {
  Port& port = ports_[address_of(from)];
  port.peer = to.router;
  port.peer_port = to.port;
}

std::vector<core::ResourceUse> PortMap::link_usage(std::span<const devices::PacketRouterCore> routers) const {
  std::vector<std::pair<BusyTimes::key_type, core::Time>> times(earlier_.begin(), earlier_.end());
  for (const topology::Topology& topology : config_.topologies) {
    for (const topology::Link& link : topology.links)
      times.insert(times.end(), {{{link.low, link.high}, 0}, {{link.high, link.low}, 0}});
  }
  for (std::uint32_t address = 0; address < ports_.size(); ++address) {
    const Port& port = ports_[address];
    const core::Time busy =
        port.busy +
        (routers.empty() ? 0 : routers[port.router].joined_busy_time(address - first_[port.router]));
    if (port.kind != Kind::node && busy > 0) times.push_back({{port.router, port.peer}, busy});
  }
  std::ranges::sort(times);

  const topology::Topology& names = config_.topologies.front();
  std::vector<core::ResourceUse> uses;
  for (auto entry = times.begin(); entry != times.end();) {
    const BusyTimes::key_type link = entry->first;
    core::Time busy = 0;
    for (; entry != times.end() && entry->first == link; ++entry) busy += entry->second;
    std::size_t copies = 1;
    for (const topology::Topology& each : config_.topologies) {
      const auto [first, last] = each.links_between(link.first, link.second);
      copies = std::max(copies, last - first);
    }
    uses.push_back(
        {fmt::format("link {} to {}", names.label(link.first), names.label(link.second)), busy / copies});
  }
  return uses;
}

}  // namespace lightloom::fabrics

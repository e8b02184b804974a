#include "lightloom/models/planning/switches/port_sharing.hpp"

#include <limits>

namespace lightloom::planning::crosspoint {

PortSharing::PortSharing(PortGraph graph, const std::vector<std::uint32_t>& port_counts)
    : graph_(std::move(graph)), ports_of_router_(port_counts.size()) {
  for (Port port = 0; port < graph_.owners.size(); ++port)
    ports_of_router_[graph_.owners[port]].push_back(port);
  for (Router router = 0; router < port_counts.size(); ++router) {
    while (ports_of_router_[router].size() < port_counts[router])
      ports_of_router_[router].push_back(graph_.add_port(router));
  }
  for (Port port = 0; port < graph_.owners.size(); ++port) parents_.push_back({port});
  sizes_.assign(parents_.size(), 1);
  busy_.resize(parents_.size());
  for (std::size_t index = 0; index < graph_.joins.size(); ++index) {
    const PortGraph::Join& join = graph_.joins[index];
    joins_of_link_.emplace(Link::between(graph_.owners[join.one], graph_.owners[join.other]), index);
    unite(join.one, join.other);
    mark_busy(join);
  }
}

void PortSharing::add(std::span<const Link> links, TopologySet topologies) {
  // Zero-cost links are assigned first, before other links take their ports.
  std::vector<Link> left(links.begin(), links.end());
  std::erase_if(left, [&](Link link) { return reuse(link, topologies); });
  std::erase_if(left, [&](Link link) { return connect(link, topologies, 0); });
  for (const Link link : left) connect(link, topologies, std::numeric_limits<std::size_t>::max());
}

PortSharing::Place PortSharing::place_of(Port port) const {
  Place place{port};
  while (parents_[place.root].root != place.root)
    place = {parents_[place.root].root, place.far_side != parents_[place.root].far_side};
  return place;
}

void PortSharing::unite(Port one, Port other) {
  Place large = place_of(one);
  Place small = place_of(other);
  if (large.root == small.root) return;
  if (sizes_[large.root] < sizes_[small.root]) std::swap(large, small);
  parents_[small.root] = {large.root, large.far_side == small.far_side};
  sizes_[large.root] += sizes_[small.root];
}

/// The cost is the size of the merged set. Two ports on the same side need a cable, which costs more.
std::size_t PortSharing::cost_of(Port one, Port other) const {
  const Place first = place_of(one);
  const Place second = place_of(other);
  if (first.root != second.root) return sizes_[first.root] + sizes_[second.root];
  return first.far_side == second.far_side ? sizes_.size() + 1 : 0;
}

void PortSharing::mark_busy(const PortGraph::Join& join) {
  busy_[join.one] |= join.topologies;
  busy_[join.other] |= join.topologies;
}

bool PortSharing::reuse(Link link, TopologySet topologies) {
  for (auto [entry, end] = joins_of_link_.equal_range(link); entry != end; ++entry) {
    PortGraph::Join& join = graph_.joins[entry->second];
    if (((busy_[join.one] | busy_[join.other]) & topologies) != 0) continue;
    join.topologies |= topologies;
    mark_busy(join);
    return true;
  }
  return false;
}

bool PortSharing::connect(Link link, TopologySet topologies, std::size_t max_cost) {
  const auto idle_ports = [&](Router router) {
    constexpr std::size_t max_tried = 16;
    std::vector<Port> idle;
    for (const Port port : ports_of_router_[router]) {
      if ((busy_[port] & topologies) == 0) idle.push_back(port);
      if (idle.size() == max_tried) break;
    }
    return idle;
  };
  PortGraph::Join best;
  std::size_t best_cost = std::numeric_limits<std::size_t>::max();
  const std::vector<Port> others = idle_ports(link.high);
  for (const Port one : idle_ports(link.low)) {
    for (const Port other : others) {
      const std::size_t cost = cost_of(one, other);
      if (cost >= best_cost) continue;
      best = {one, other, topologies};
      best_cost = cost;
    }
  }
  if (best_cost > max_cost) return false;
  joins_of_link_.emplace(link, graph_.joins.size());
  graph_.joins.push_back(best);
  unite(best.one, best.other);
  mark_busy(best);
  return true;
}

}  // namespace lightloom::planning::crosspoint

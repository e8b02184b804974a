#include "lightloom/models/topology/topology.hpp"

#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::topology {

std::vector<Router> Topology::processor_routers() const {
  std::vector<Router> homes;
  for (Router router = 0; router < routers(); ++router) homes.insert(homes.end(), processors[router], router);
  return homes;
}

Topology from_links(std::string name, Router routers, std::vector<Link> links) {
  for (Link& link : links) {
    link = Link::between(link.low, link.high);
    if (link.low == link.high) throw BadInput(fmt::format("{}: node {} has a self-loop", name, link.low));
    if (link.high >= routers)
      throw BadInput(fmt::format("{}: node {} is not among its {}", name, link.high, routers));
  }
  std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return {.name = std::move(name),
          .processors = std::vector<std::uint32_t>(routers, 1),
          .links = std::move(links)};
}

Adjacency::Adjacency(Router routers, std::span<const Link> links)
    : first_(routers + 1), neighbours_(2 * links.size()) {
  for (const Link& link : links) {
    ++first_[link.low + 1];
    ++first_[link.high + 1];
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  std::vector<std::uint32_t> next = first_;
  for (const Link& link : links) {
    neighbours_[next[link.low]++] = link.high;
    neighbours_[next[link.high]++] = link.low;
  }
}

std::vector<std::uint32_t> distances_from(const Adjacency& adjacency, Router source) {
  std::vector<std::uint32_t> distance(adjacency.routers(), unreachable);
  std::vector<Router> queue;
  queue.reserve(distance.size());
  queue.push_back(source);
  distance[source] = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const Router router = queue[head];
    for (const Router neighbour : adjacency.of(router)) {
      if (distance[neighbour] != unreachable) continue;
      distance[neighbour] = distance[router] + 1;
      queue.push_back(neighbour);
    }
  }
  return distance;
}

void require_connected(const Topology& topology) {
  const std::vector<Router> homes = topology.processor_routers();
  if (homes.empty()) throw BadInput(fmt::format("{} has no processor", topology.name));
  const Adjacency adjacency(topology);
  const std::vector<std::uint32_t> distance = distances_from(adjacency, homes[0]);
  for (const Router router : homes) {
    if (distance[router] != unreachable) continue;
    const bool counts_from_one = topology.labels.empty() && adjacency.degree(0) == 0;
    throw BadInput(fmt::format("{} is disconnected: no path leads from node {} to node {}{}", topology.name,
                               topology.label(homes[0]), topology.label(router),
                               counts_from_one ? "; nodes are numbered from 0" : ""));
  }
}

void require_same_routers(std::span<const Topology> topologies) {
  const Topology* labelled = nullptr;
  for (const Topology& each : topologies) {
    const Topology& first = topologies[0];
    if (each.routers() != first.routers()) {
      throw BadInput(fmt::format("{} has {} nodes and {} has {}; they need the same number", first.name,
                                 first.routers(), each.name, each.routers()));
    }
    if (each.labels.empty()) continue;
    if (labelled == nullptr) labelled = &each;
    const auto [theirs, ours] = std::ranges::mismatch(labelled->labels, each.labels);
    if (ours != each.labels.end()) {
      throw BadInput(fmt::format("{} has node {} where {} has node {}; they need the same names",
                                 labelled->name, *theirs, each.name, *ours));
    }
  }
}

}  // namespace lightloom::topology

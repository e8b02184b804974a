#include "lightloom/models/topology/topology.hpp"

#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"
#include "lightloom/models/topology/breadth_first_search.hpp"

namespace lightloom::topology {

std::vector<Router> Topology::processor_routers() const {
  if (!attachments.empty()) return attachments;
  std::vector<Router> attached;
  for (Router router = 0; router < routers(); ++router)
    attached.insert(attached.end(), processors[router], router);
  return attached;
}

Topology from_links(std::string name, Router routers, std::vector<Link> links) {
  Topology topology = from_parallel_links(std::move(name), routers, std::move(links));
  topology.links.erase(std::unique(topology.links.begin(), topology.links.end()), topology.links.end());
  return topology;
}

Topology from_parallel_links(std::string name, Router routers, std::vector<Link> links,
                             std::vector<LinkProperties> properties) {
  for (std::size_t index = 0; index < links.size(); ++index) {
    Link& link = links[index];
    if (link.low > link.high && !properties.empty()) std::ranges::reverse(properties.at(index).cycles);
    link = Link::between(link.low, link.high);
    if (link.low == link.high) throw BadInput(fmt::format("{}: node {} has a self-loop", name, link.low));
    if (link.high >= routers)
      throw BadInput(fmt::format("{}: node {} is not among its {} nodes", name, link.high, routers));
  }
  Topology topology{.name = std::move(name), .processors = std::vector<std::uint32_t>(routers, 1)};
  if (!properties.empty()) {
    std::vector<std::size_t> order(links.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&links](std::size_t index) { return links[index]; });
    for (const std::size_t index : order) topology.link_properties.push_back(properties.at(index));
  }
  std::ranges::sort(links);
  topology.links = std::move(links);
  return topology;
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
  return breadth_first_search(adjacency, source).distance;
}

std::vector<Router> components_of(const Topology& topology) {
  std::vector<Router> lowest(topology.routers());
  std::iota(lowest.begin(), lowest.end(), 0);
  const auto root_of = [&lowest](Router router) {
    for (; lowest[router] != router; router = lowest[router]) lowest[router] = lowest[lowest[router]];
    return router;
  };
  for (const Link& link : topology.links) {
    const Link roots = Link::between(root_of(link.low), root_of(link.high));
    lowest[roots.high] = roots.low;
  }
  for (Router& router : lowest) router = lowest[router];
  return lowest;
}

void require_connected(const Topology& topology) {
  const std::vector<Router> attached = topology.processor_routers();
  if (attached.empty()) throw BadInput(fmt::format("{} has no processor", topology.name));
  const Adjacency adjacency(topology);
  const std::vector<std::uint32_t> distance = distances_from(adjacency, attached[0]);
  for (const Router router : attached) {
    if (distance[router] != unreachable) continue;
    const bool counts_from_one = topology.labels.empty() && adjacency.degree(0) == 0;
    throw BadInput(fmt::format("{} is disconnected: no path leads from node {} to node {}{}", topology.name,
                               topology.label(attached[0]), topology.label(router),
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

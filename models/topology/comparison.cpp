#include "lightloom/models/topology/comparison.hpp"

#include <iterator>

namespace lightloom::topology {

std::vector<Link> common_links(std::span<const Topology> topologies) {
  std::vector<Link> common = topologies[0].links;
  for (const Topology& each : topologies.subspan(1)) {
    std::vector<Link> kept;
    std::ranges::set_intersection(common, each.links, std::back_inserter(kept));
    common = std::move(kept);
  }
  return common;
}

std::vector<std::uint32_t> highest_degrees(std::span<const Topology> topologies) {
  std::vector<std::uint32_t> degrees;
  for (const Topology& each : topologies) {
    const Adjacency adjacency(each);
    degrees.resize(std::max<std::size_t>(degrees.size(), each.routers()));
    for (Router router = 0; router < each.routers(); ++router)
      degrees[router] = std::max(degrees[router], adjacency.degree(router));
  }
  return degrees;
}

std::vector<std::string> warnings_of(std::span<const Topology> topologies) {
  std::vector<std::string> warnings;
  for (const Topology& each : topologies) std::ranges::copy(each.warnings, std::back_inserter(warnings));
  return warnings;
}

}  // namespace lightloom::topology

#include "lightloom/models/topology/metrics.hpp"
#include "lightloom/models/topology/search_order.hpp"

namespace lightloom::topology {
namespace {

/// The limit on routers and link ends visited, which takes a few seconds to reach.
constexpr std::size_t distance_budget = 600'000'000;

/// Distances add over the dimensions, and two of k points on a line are (k * k - 1) / 3k apart on average.
Distances mesh_distances(const Topology& mesh) {
  Distances distances;
  for (const std::uint32_t side : mesh.parameters) {
    distances.diameter += side - 1;
    distances.mean += (side - 1.0 / side) / 3;
  }
  distances.mean *= mesh.routers() / (mesh.routers() - 1.0);
  return distances;
}

bool is_symmetric(Family family) {
  return family == Family::torus || family == Family::hypercube || family == Family::fat_tree ||
         family == Family::leaf_spine;
}

}  // namespace

Distances distances_of(const Topology& topology) { return distances_of(topology, {}); }

Distances distances_of(const Topology& topology, const ProgressCallback& progress) {
  std::vector<Router> ends = topology.processor_routers();
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  if (ends.size() < 2) return {};
  if (topology.family == Family::mesh) return mesh_distances(topology);

  Distances distances;
  std::vector<Router> sources = ends;
  const std::size_t max_sources = distance_budget / (topology.routers() + 2 * topology.links.size());
  if (is_symmetric(topology.family)) {
    sources.resize(1);
  } else if (sources.size() > max_sources) {
    SearchOrder().shuffle(sources);
    sources.resize(std::max<std::size_t>(max_sources / 4, 1));
    distances.exact = false;
  }

  const Adjacency adjacency(topology);
  std::uint64_t total = 0;
  for (std::size_t done = 0; const Router source : sources) {
    if (progress) progress(done++, sources.size());
    const std::vector<std::uint32_t> distance = distances_from(adjacency, source);
    for (const Router end : ends) {
      distances.diameter = std::max(distances.diameter, distance[end]);
      total += distance[end];
    }
    if (distances.diameter == unreachable) return {.connected = false};
  }
  distances.mean = static_cast<double>(total) / static_cast<double>(sources.size() * (ends.size() - 1));
  return distances;
}

}  // namespace lightloom::topology

#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/topology/topology.hpp"

/// The generators throw BadInput for invalid parameters, or a graph beyond `max_routers` or `max_links`.
namespace lightloom::topology {

/// Router x0 + sides[0] * (x1 + sides[1] * ...) is at (x0, x1, ...).
Topology mesh(const std::vector<std::uint32_t>& sides);
/// A mesh whose rows are closed into rings. A side of 2 gives one link.
Topology torus(const std::vector<std::uint32_t>& sides);
/// Neighbours differ in one bit.
Topology hypercube(std::uint32_t dimensions);
/// The sides of a mesh, a torus or a hypercube; empty for any other family.
std::vector<std::uint32_t> grid_sides(const Topology& topology);

/// The routers of a three-level fat tree of k-port routers: the core, then aggregation, then edge.
struct FatTreeShape {
  std::uint32_t k = 4;  ///< Also the number of pods.

  std::uint32_t half() const { return k / 2; }
  Router routers() const { return 5 * half() * half(); }
  /// Linked to aggregation router `plane` of every pod.
  Router core(std::uint32_t plane, std::uint32_t index) const { return plane * half() + index; }
  /// Linked to every edge router of its pod.
  Router aggregation(std::uint32_t pod, std::uint32_t plane) const { return (half() + pod) * half() + plane; }
  /// Has k/2 processors.
  Router edge(std::uint32_t pod, std::uint32_t index) const { return (half() + k + pod) * half() + index; }

  bool is_core(Router router) const { return router < aggregation(0, 0); }
  bool is_edge(Router router) const { return router >= edge(0, 0); }
  /// `router` must be an aggregation or edge router.
  std::uint32_t pod_of(Router router) const { return (router / half() - half()) % k; }
};

Topology fat_tree(std::uint32_t k);
/// The fat tree's routers with the core idle. The upward ports lead to aggregation routers of the same plane
/// in other pods; every two pods are joined, by numbers of links that differ by at most one.
Topology dragonfly_plus(std::uint32_t k);

/// Fully connected groups, with one global link between every pair of groups.
struct DragonflyShape {
  std::uint32_t processors = 1;  ///< P: processors per router.
  std::uint32_t group_size = 1;  ///< A: routers per group.
  std::uint32_t globals = 1;     ///< H: global links per router.

  std::uint32_t groups() const { return group_size * globals + 1; }
  std::uint32_t group_of(Router router) const { return router / group_size; }
  /// The router of group `from` that has the link to group `to`.
  Router gateway(std::uint32_t from, std::uint32_t to) const {
    return from * group_size + (to < from ? to : to - 1) / globals;
  }
};

Topology dragonfly(const DragonflyShape& shape);

/// One router with all the processors.
Topology crossbar(std::uint32_t processors);

/// The leaves, then the spines. Every leaf has one link to every spine, and only leaves have processors.
Topology leaf_spine(std::uint32_t leaves, std::uint32_t spines, std::uint32_t processors_per_leaf);

constexpr bool has_pods(Family family) {
  return family == Family::fat_tree || family == Family::dragonfly_plus;
}

/// Whether a link stays within one group of a dragonfly, or one pod of a fat tree or a dragonfly+.
bool is_local_link(const Topology& topology, Link link);

}  // namespace lightloom::topology

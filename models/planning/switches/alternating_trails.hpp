#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lightloom/models/support/progress.hpp"
#include "lightloom/models/topology/topology.hpp"

namespace lightloom::planning::crosspoint {

using topology::Link;
using topology::Router;

/// The links that only the first of two topologies has, and those that only the second has.
using ChangedLinks = std::array<std::vector<Link>, 2>;

/// A trail whose links alternate between two topologies. Each entry of `nodes` is one port, which serves the
/// preceding link in one topology and the following link in the other. An open trail ends only at nodes whose
/// two degrees differ.
struct Trail {
  std::vector<Router> nodes;
  bool closed = true;
  std::uint32_t first = 0;  ///< The topology of the link from nodes[0] to nodes[1].
};

/// Partitions the changed links into trails, preferring trails of at most `max_ports` ports. The work per
/// link is bounded. The order of the links breaks ties between equally short trails.
std::vector<Trail> alternating_trails(Router routers, const ChangedLinks& changed, std::size_t max_ports,
                                      const ProgressCallback& progress = {});

}  // namespace lightloom::planning::crosspoint

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lightloom/models/topology/topology.hpp"

namespace lightloom::planning::crosspoint {

using topology::Link;
using topology::Router;

/// The links that only the first of two topologies has, and those that only the second has.
using ChangedLinks = std::array<std::vector<Link>, 2>;

/// Links of two topologies in turn. Each entry of `nodes` is one port, which serves the link before it in one
/// topology and the link after it in the other. A trail is open only where a node's two degrees differ.
struct Trail {
  std::vector<Router> nodes;
  bool closed = true;
  std::uint32_t first = 0;  ///< The topology of the link from nodes[0] to nodes[1].
};

/// Splits the changed links into trails, as many as it can of at most `max_ports`. The work for each link is
/// bounded. The order of the links decides between equally short trails.
std::vector<Trail> alternating_trails(Router routers, const ChangedLinks& changed, std::size_t max_ports);

}  // namespace lightloom::planning::crosspoint

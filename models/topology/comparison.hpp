#pragma once

#include "lightloom/models/topology/topology.hpp"

/// What one or more topologies on the same routers have between them.
namespace lightloom::topology {

/// The links that all have, in ascending order.
std::vector<Link> common_links(std::span<const Topology> topologies);

/// Each router's highest degree: the ports that it needs.
std::vector<std::uint32_t> highest_degrees(std::span<const Topology> topologies);

}  // namespace lightloom::topology

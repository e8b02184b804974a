#pragma once

#include "lightloom/models/topology/topology.hpp"

/// Properties of one or more topologies on the same routers.
namespace lightloom::topology {

/// The links that every topology has, in ascending order.
std::vector<Link> common_links(std::span<const Topology> topologies);

/// Each router's highest degree in any topology, which is the number of ports that it needs.
std::vector<std::uint32_t> highest_degrees(std::span<const Topology> topologies);

std::vector<std::string> warnings_of(std::span<const Topology> topologies);

}  // namespace lightloom::topology

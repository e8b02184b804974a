#pragma once

#include <optional>

#include "lightloom/models/planning/switches/port_graph.hpp"

namespace lightloom::planning::crosspoint {

/// Seats the ports of any graph. Ports that must meet stay in one switch if they fit, and are otherwise cut
/// into clusters that leave room for a cable on each join that is cut. Empty if some port fits no cluster,
/// which cannot happen once the radix reaches the number of topologies.
std::optional<std::vector<Seat>> pack_clusters(const PortGraph& graph, std::uint32_t radix);

}  // namespace lightloom::planning::crosspoint

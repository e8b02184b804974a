#pragma once

#include <optional>

#include "lightloom/models/planning/switches/port_graph.hpp"

namespace lightloom::planning::crosspoint {

/// Places the ports of any graph on switches. Connected ports share one switch if they fit, and are otherwise
/// split into clusters that reserve a cable for each cut join. Empty if some port fits in no cluster, which
/// cannot happen if the radix is at least the number of topologies.
std::optional<std::vector<Placement>> pack_clusters(const PortGraph& graph, std::uint32_t radix);

}  // namespace lightloom::planning::crosspoint

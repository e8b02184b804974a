#pragma once

#include <map>

#include "lightloom/models/planning/switches/port_graph.hpp"

namespace lightloom::planning::crosspoint {

/// Assigns the links of further topologies to ports, keeping the connected sets of ports small and bipartite.
/// `graph` holds the ports of the earlier topologies, and `port_counts` the number of ports per router.
class PortSharing {
 public:
  PortSharing(PortGraph graph, const std::vector<std::uint32_t>& port_counts);

  /// Adds links that are present in each of `topologies`, using only ports that are idle in those topologies.
  void add(std::span<const Link> links, TopologySet topologies);

  const PortGraph& graph() const { return graph_; }

 private:
  struct Place {
    Port root = 0;
    bool far_side = false;
  };

  Place place_of(Port port) const;
  void unite(Port one, Port other);
  std::size_t cost_of(Port one, Port other) const;
  void mark_busy(const PortGraph::Join& join);
  bool reuse(Link link, TopologySet topologies);
  bool connect(Link link, TopologySet topologies, std::size_t max_cost);

  PortGraph graph_;
  std::vector<std::vector<Port>> ports_of_router_;
  std::vector<TopologySet> busy_;
  std::multimap<Link, std::size_t> joins_of_link_;
  std::vector<Place> parents_;  ///< A union-find forest that also tracks each port's side.
  std::vector<std::size_t> sizes_;
};

}  // namespace lightloom::planning::crosspoint

#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "lightloom/models/fabrics/packet/packet_config.hpp"

namespace lightloom::fabrics {

/// The routing that is in force: a topology's own, or one for the links that are left of it.
class ActiveRoutes {
 public:
  /// Starts with the first topology. `config` must outlive this. With `reroutes`, a packet may start at any
  /// router.
  ActiveRoutes(std::uint64_t seed, const PacketConfig& config, bool reroutes);

  /// `links` are ascending indices into the topology's links.
  bool uses_exactly(const std::vector<std::uint32_t>& links) const;
  void select(std::uint32_t topology, std::vector<std::uint32_t> links);

  std::uint32_t topology() const { return topology_; }
  Routing& routing() const { return *routing_; }
  bool connects(topology::Router one, topology::Router other) const {
    return components_.empty() || components_[one] == components_[other];
  }

  /// The cycles that a flit spends in routers and between them, if the whole topology is idle.
  std::uint64_t idle_cycles(topology::Router from, topology::Router to) const;

 private:
  struct RoutedGraph {
    topology::Topology graph;  ///< With each link's `cycles`, if they differ.
    std::unique_ptr<Routing> routing;
    std::uint64_t mean_link_cycles = 0;
  };

  void add_whole(std::size_t topology, bool reroutes);
  /// The chosen algorithm if it can route a graph of the `custom` family, and otherwise `shortest`.
  RoutingAlgorithm algorithm_for_any_graph(const topology::Topology& graph) const;
  std::unique_ptr<Routing> make(const RoutingAlgorithm& algorithm, const topology::Topology& graph);

  std::uint64_t seed_;
  const PacketConfig& config_;
  std::uint64_t routings_made_ = 0;
  std::deque<RoutedGraph> wholes_;
  std::unique_ptr<RoutedGraph> part_;  ///< Null while all links are in use.
  std::vector<std::uint32_t> part_links_;
  std::vector<topology::Router> components_;
  std::uint32_t topology_ = 0;
  const RoutedGraph* whole_ = nullptr;
  Routing* routing_ = nullptr;
};

}  // namespace lightloom::fabrics

#pragma once

#include <array>
#include <vector>

#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::fabrics {

/// Shortest-path routing on any graph. If the topology gives its links' `cycles`, a shortest path is one with
/// the least latency, and among those the fewest links. The table for each target is built on first use.
///
/// Routers are ranked by breadth-first search, and a link leads up if it leads to a lower rank. Every cycle
/// has a valley: a down link followed by an up link. A packet moves to a higher layer at each valley, and in
/// the last layer takes the shortest valley-free path. A layer may use its own virtual channel and all lower
/// ones. Every packet can therefore wait for a buffer that is later in one fixed order, which prevents
/// deadlock.
class TableRouting final : public Routing {
 public:
  static constexpr topology::Router max_routers = 16384;
  LIGHTLOOM_RENAMED_TO(max_routers) static constexpr auto most_routers = max_routers;

  /// One layer gives up*/down* routing. Zero layers suits a graph whose shortest paths cannot deadlock, such
  /// as a fat tree.
  TableRouting(const topology::Topology& topology, std::uint32_t vcs, std::uint32_t layers,
               core::Random random);

  devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state) override;
  std::uint32_t distance(topology::Router from, topology::Router to) override;
  std::optional<std::uint64_t> link_cycles(topology::Router from, topology::Router to) override;

 private:
  static constexpr std::uint16_t no_path = 0xffff;
  /// A link costs 1, plus this much per cycle.
  static constexpr std::uint64_t cost_per_cycle = max_routers;

  /// The arrays in both kinds of entry are indexed by whether the packet arrived on a down link.
  struct Shortest {
    std::uint16_t links = no_path;
    std::array<std::uint8_t, 2> valleys{};  ///< The maximum over all shortest paths.
  };
  struct WithoutValleys {
    std::array<std::uint16_t, 2> links{no_path, no_path};
  };

  bool leads_down(topology::Router from, topology::Router to) const { return rank_[to] > rank_[from]; }
  void rank_routers(topology::Router root);
  void weigh_links(const topology::Topology& topology);
  const std::vector<Shortest>& shortest_to(topology::Router target);
  /// Records that a shortest path from `far` starts with the link to `near`, whose entry is complete.
  void extend_path(std::vector<Shortest>& table, topology::Router far, topology::Router near) const;
  void find_fastest_paths(topology::Router target);
  const std::vector<WithoutValleys>& without_valleys_to(topology::Router target);

  /// These functions return an index into the neighbours of `at`.
  template <class Predicate>
  std::uint16_t random_neighbour(topology::Router at, Predicate is_candidate);
  std::uint16_t shortest_step(topology::Router at, topology::Router target);
  std::uint16_t step_without_valleys(topology::Router at, topology::Router target, bool came_down);

  topology::Adjacency adjacency_;
  std::uint32_t vcs_;
  std::uint32_t layers_;
  core::Random random_;
  std::vector<topology::Router> ranked_;
  std::vector<std::uint32_t> rank_;
  std::vector<std::vector<Shortest>> shortest_;
  std::vector<std::vector<WithoutValleys>> without_valleys_;
  /// The cost of each router's links, outwards and inwards. It is empty if all are equal.
  std::vector<std::vector<std::array<std::uint64_t, 2>>> link_costs_;
  std::vector<std::vector<std::uint64_t>> path_costs_;  ///< By target, and then by router.
  std::vector<std::uint16_t> choices_;
};

}  // namespace lightloom::fabrics

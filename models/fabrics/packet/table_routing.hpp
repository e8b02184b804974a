#pragma once

#include <array>
#include <vector>

#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::fabrics {

/// Shortest paths on any connected graph, with a table for each target, made when a packet first needs it.
///
/// Routers are ranked by a breadth-first search, and a link leads up if it leads to a lower rank. Every cycle
/// has a valley, where a link down is followed by a link up. A packet moves to a higher layer at each valley,
/// and in the last layer takes the shortest path that has none. A layer may use its own virtual channel and
/// all below, so every packet waits for, among others, a buffer that comes later in one fixed order.
class TableRouting final : public Routing {
 public:
  static constexpr topology::Router max_routers = 16384;
  LIGHTLOOM_RENAMED_TO(max_routers) static constexpr auto most_routers = max_routers;

  /// One layer is up*/down* routing. None suits a graph whose shortest paths cannot deadlock, as a fat
  /// tree's.
  TableRouting(const topology::Topology& topology, std::uint32_t vcs, std::uint32_t layers,
               core::Random random);

  devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state) override;
  std::uint32_t distance(topology::Router from, topology::Router to) override;

 private:
  static constexpr std::uint16_t no_path = 0xffff;

  /// In both kinds of entry, an array's index is whether the packet came by a link down.
  struct Shortest {
    std::uint16_t links = no_path;
    std::array<std::uint8_t, 2> valleys{};  ///< The most on any shortest path.
  };
  struct WithoutValleys {
    std::array<std::uint16_t, 2> links{no_path, no_path};
  };

  bool leads_down(topology::Router from, topology::Router to) const { return rank_[to] > rank_[from]; }
  const std::vector<Shortest>& shortest_to(topology::Router target);
  const std::vector<WithoutValleys>& without_valleys_to(topology::Router target);

  /// Each gives an index among the neighbours of `at`.
  template <class Predicate>
  std::uint16_t any_neighbour(topology::Router at, Predicate suits);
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
  std::vector<std::uint16_t> choices_;
};

}  // namespace lightloom::fabrics

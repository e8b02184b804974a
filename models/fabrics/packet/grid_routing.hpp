#pragma once

#include <vector>

#include "lightloom/models/fabrics/packet/routing.hpp"

namespace lightloom::fabrics {

/// Dimension-order routing on meshes, tori and hypercubes, lowest dimension first. In a ring a packet takes
/// the shorter direction, and uses the upper half of the virtual channels if its route crosses the
/// wrap-around link. The lower half never uses that link, and the upper half never uses the link opposite it,
/// so neither has a cyclic dependency.
class GridRouting final : public Routing {
 public:
  /// In a smaller ring every route is one hop, which cannot deadlock.
  static constexpr std::uint32_t shortest_ring_with_classes = 4;

  GridRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random);

  devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state) override;
  std::uint32_t distance(topology::Router from, topology::Router to) override;
  /// True if each hop depends only on the router and the target, and may use any virtual channel.
  bool is_tabular() const { return !wraps_; }

 private:
  /// A router's coordinate in one dimension, and its neighbours in each direction.
  struct Coordinate {
    std::uint32_t position;
    std::uint16_t ahead;
    std::uint16_t behind;
  };

  const Coordinate* coordinates_of(topology::Router router) const {
    return coordinates_.data() + router * sides_.size();
  }

  std::vector<std::uint32_t> sides_;  ///< Omits dimensions of size 1.
  std::vector<Coordinate> coordinates_;
  bool wraps_;
  std::uint8_t vcs_;
  core::Random random_;
};

}  // namespace lightloom::fabrics

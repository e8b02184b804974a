#pragma once

#include <array>
#include <bit>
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

  devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state) override {
    const std::uint64_t here = codes_[at];
    const std::uint64_t there = codes_[target];
    const Field field = field_of_bit_[static_cast<std::size_t>(std::countr_zero(here ^ there))];
    if (wraps_) return turn_in_ring(at, target, field.dimension, state);
    const bool goal_is_higher = (there << field.bits_above) > (here << field.bits_above);
    return {coordinates_of(at)[field.dimension].neighbours[goal_is_higher ? 1 : 0], 0, vcs_};
  }
  std::uint32_t distance(topology::Router from, topology::Router to) override;

 private:
  /// A router's coordinate in one dimension, and its neighbours in each direction.
  struct Coordinate {
    std::uint32_t position;
    std::array<std::uint16_t, 2> neighbours;  ///< Behind, and ahead.
  };
  /// Where a dimension's coordinate lies in a router's code.
  struct Field {
    std::uint8_t dimension = 0;
    std::uint8_t bits_above = 0;
  };

  [[gnu::noinline]] devices::Turn turn_in_ring(topology::Router at, topology::Router target,
                                               std::uint32_t dimension, std::uint8_t& state);
  const Coordinate* coordinates_of(topology::Router router) const {
    return coordinates_.data() + router * sides_.size();
  }

  std::vector<std::uint32_t> sides_;  ///< Omits dimensions of size 1.
  std::vector<Coordinate> coordinates_;
  /// Each router's coordinates as bit fields, lowest dimension first. The lowest bit in which two codes
  /// differ gives the next dimension without a branch, which the host could not predict.
  std::vector<std::uint64_t> codes_;
  std::array<Field, 65> field_of_bit_;
  bool wraps_;
  std::uint8_t vcs_;
  core::Random random_;
};

}  // namespace lightloom::fabrics

#pragma once

#include <vector>

#include "lightloom/models/fabrics/packet/routing.hpp"

namespace lightloom::fabrics {

/// Dimension-order routing on meshes, tori and hypercubes, first coordinate first. In a ring a packet goes
/// the shorter way, on the upper half of the virtual channels if that way crosses the closing link. The lower
/// half then never uses that link, nor the upper half the one opposite, so neither forms a cycle.
class GridRouting final : public Routing {
 public:
  /// A smaller ring is crossed in one hop, which cannot deadlock.
  static constexpr std::uint32_t shortest_ring_with_classes = 4;

  GridRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random);

  devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state) override;
  std::uint32_t distance(topology::Router from, topology::Router to) override;

 private:
  /// One router in one dimension.
  struct Place {
    std::uint32_t position;
    std::uint16_t ahead;
    std::uint16_t behind;
  };

  const Place* places_of(topology::Router router) const { return places_.data() + router * sides_.size(); }

  std::vector<std::uint32_t> sides_;  ///< Without those of 1.
  std::vector<Place> places_;
  bool wraps_;
  std::uint8_t vcs_;
  core::Random random_;
};

}  // namespace lightloom::fabrics

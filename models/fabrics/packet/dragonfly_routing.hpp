#pragma once

#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/topology/generators.hpp"

namespace lightloom::fabrics {

/// Minimal routing: a local link, the global link between the two groups, then another local link. The first
/// local hop may not use the highest virtual channel. Final hops can therefore always drain, which prevents
/// deadlock.
class DragonflyRouting final : public Routing {
 public:
  DragonflyRouting(const topology::Topology& topology, std::uint32_t vcs);

  devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state) override;
  std::uint32_t distance(topology::Router from, topology::Router to) override;

 private:
  topology::Router next(topology::Router at, topology::Router target) const;

  topology::DragonflyShape shape_;
  topology::Adjacency adjacency_;
  std::uint8_t vcs_;
};

}  // namespace lightloom::fabrics

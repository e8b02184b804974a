#include "lightloom/models/fabrics/packet/dragonfly_routing.hpp"

namespace lightloom::fabrics {

DragonflyRouting::DragonflyRouting(const topology::Topology& topology, std::uint32_t vcs)
    : shape_{topology.parameters[0], topology.parameters[1], topology.parameters[2]},
      adjacency_(topology),
      vcs_(static_cast<std::uint8_t>(vcs)) {}

devices::Turn DragonflyRouting::turn(topology::Router at, topology::Router target, std::uint8_t& /*state*/) {
  const topology::Router neighbour = next(at, target);
  const bool to_gateway = neighbour != target && shape_.group_of(neighbour) == shape_.group_of(at);
  return {neighbour_index(adjacency_, at, neighbour), 0,
          static_cast<std::uint8_t>(vcs_ - (to_gateway ? 1 : 0))};
}

std::uint32_t DragonflyRouting::distance(topology::Router from, topology::Router to) {
  std::uint32_t links = 0;
  for (; from != to; from = next(from, to)) ++links;
  return links;
}

topology::Router DragonflyRouting::next(topology::Router at, topology::Router target) const {
  const std::uint32_t group = shape_.group_of(at);
  const std::uint32_t goal = shape_.group_of(target);
  if (group == goal) return target;
  const topology::Router gateway = shape_.gateway(group, goal);
  return at == gateway ? shape_.gateway(goal, group) : gateway;
}

}  // namespace lightloom::fabrics

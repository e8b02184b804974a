#include "lightloom/models/fabrics/packet/grid_routing.hpp"

namespace lightloom::fabrics {

GridRouting::GridRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random)
    : sides_(topology.parameters),
      wraps_(topology.family == topology::Family::torus),
      vcs_(static_cast<std::uint8_t>(vcs)),
      random_(random) {
  if (topology.family == topology::Family::hypercube) sides_.assign(topology.parameters.front(), 2);
  std::erase(sides_, 1);
  const topology::Adjacency adjacency(topology);
  coordinates_.reserve(topology.routers() * sides_.size());
  for (topology::Router router = 0; router < topology.routers(); ++router) {
    topology::Router stride = 1;
    for (const std::uint32_t side : sides_) {
      const std::uint32_t position = router / stride % side;
      const auto towards = [&](std::uint32_t other) {
        return neighbour_index(adjacency, router, router - position * stride + other % side * stride);
      };
      coordinates_.push_back({position, towards(position + 1), towards(position + side - 1)});
      stride *= side;
    }
  }
}

devices::Turn GridRouting::turn(topology::Router at, topology::Router target, std::uint8_t& state) {
  const Coordinate* here = coordinates_of(at);
  const Coordinate* there = coordinates_of(target);
  std::uint32_t dimension = 0;
  while (here[dimension].position == there[dimension].position) ++dimension;
  const Coordinate& current = here[dimension];
  const std::uint32_t goal = there[dimension].position;
  const std::uint32_t side = sides_[dimension];
  const bool goal_is_higher = goal > current.position;
  if (!wraps_ || side == 2) return {goal_is_higher ? current.ahead : current.behind, 0, vcs_};

  const std::uint32_t steps_ahead = goal_is_higher ? goal - current.position : goal + side - current.position;
  const bool ahead = 2 * steps_ahead == side ? random_.below(2) == 0 : 2 * steps_ahead < side;
  const std::uint16_t port = ahead ? current.ahead : current.behind;
  if (side < shortest_ring_with_classes) return {port, 0, vcs_};

  // `state` identifies the ring in which the packet's route crosses the wrap-around link.
  const auto ring = static_cast<std::uint8_t>(dimension + 1);
  if (ahead != goal_is_higher) state = ring;
  const auto upper = static_cast<std::uint8_t>(vcs_ / 2);
  const auto lower = static_cast<std::uint8_t>(vcs_ - upper);
  return state == ring ? devices::Turn{port, lower, upper} : devices::Turn{port, 0, lower};
}

std::uint32_t GridRouting::distance(topology::Router from, topology::Router to) {
  std::uint32_t links = 0;
  for (std::size_t dimension = 0; dimension < sides_.size(); ++dimension) {
    const auto [low, high] =
        std::minmax(coordinates_of(from)[dimension].position, coordinates_of(to)[dimension].position);
    links += wraps_ ? std::min(high - low, sides_[dimension] - (high - low)) : high - low;
  }
  return links;
}

}  // namespace lightloom::fabrics

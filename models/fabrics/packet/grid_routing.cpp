#include "lightloom/models/fabrics/packet/grid_routing.hpp"

#include <algorithm>
#include <utility>

namespace lightloom::fabrics {

GridRouting::GridRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random)
    : sides_(topology.parameters),
      wraps_(topology.family == topology::Family::torus),
      vcs_(static_cast<std::uint8_t>(vcs)),
      random_(random) {
  if (topology.family == topology::Family::hypercube) sides_.assign(topology.parameters.front(), 2);
  std::erase(sides_, 1);
  const topology::Adjacency adjacency(topology);
  std::vector<unsigned> first_bits;
  unsigned bits = 0;
  for (const std::uint32_t side : sides_) {
    const auto width = static_cast<unsigned>(std::bit_width(side - 1));
    std::fill_n(
        field_of_bit_.begin() + bits, width,
        Field{static_cast<std::uint8_t>(first_bits.size()), static_cast<std::uint8_t>(64 - bits - width)});
    first_bits.push_back(std::exchange(bits, bits + width));
  }
  codes_.resize(topology.routers());
  coordinates_.reserve(topology.routers() * sides_.size());
  for (topology::Router router = 0; router < topology.routers(); ++router) {
    topology::Router stride = 1;
    for (std::size_t dimension = 0; dimension < sides_.size(); ++dimension) {
      const std::uint32_t side = sides_[dimension];
      const std::uint32_t position = router / stride % side;
      const auto towards = [&](std::uint32_t other) {
        return neighbour_index(adjacency, router, router - position * stride + other % side * stride);
      };
      coordinates_.push_back({position, {towards(position + side - 1), towards(position + 1)}});
      codes_[router] |= std::uint64_t{position} << first_bits[dimension];
      stride *= side;
    }
  }
}

devices::Turn GridRouting::turn_in_ring(topology::Router at, topology::Router target, std::uint32_t dimension,
                                        std::uint8_t& state) {
  const Coordinate& current = coordinates_of(at)[dimension];
  const std::uint32_t goal = coordinates_of(target)[dimension].position;
  const std::uint32_t side = sides_[dimension];
  const bool goal_is_higher = goal > current.position;
  if (side == 2) return {current.neighbours[goal_is_higher ? 1 : 0], 0, vcs_};

  const std::uint32_t steps_ahead = goal_is_higher ? goal - current.position : goal + side - current.position;
  const bool ahead = 2 * steps_ahead == side ? random_.below(2) == 0 : 2 * steps_ahead < side;
  const std::uint16_t port = current.neighbours[ahead ? 1 : 0];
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

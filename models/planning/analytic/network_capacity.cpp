#include "lightloom/models/planning/analytic/network_capacity.hpp"

#include <algorithm>

namespace lightloom::planning {
namespace {

std::uint64_t grid_points(std::uint64_t side, std::uint32_t dims) {
  std::uint64_t points = 1;
  for (std::uint32_t dim = 0; dim < dims; ++dim) points *= side;
  return points;
}

std::uint64_t min_grid_side(std::uint64_t points, std::uint32_t dims) {
  std::uint64_t side = 1;
  while (grid_points(side, dims) < points) ++side;
  return side;
}

/// The farthest two processors are those nearest to some pair of opposite corners.
std::uint64_t sparse_mesh_diameter(std::uint64_t side, std::uint32_t dims) {
  // The coordinates of a corner at the far end of `far` axes add up to -far, modulo the side.
  const auto distance_to_processor = [=](std::uint32_t far) {
    const std::uint64_t up = far % side;
    const std::uint64_t down = (side - up) % side;
    return far == dims ? down : std::min(up, down);
  };
  std::uint64_t diameter = 0;
  for (std::uint32_t far = 0; far <= dims; ++far)
    diameter = std::max(diameter,
                        dims * (side - 1) - distance_to_processor(far) - distance_to_processor(dims - far));
  return diameter;
}

}  // namespace

std::array<CapacityCondition, 4> capacity_conditions(std::uint64_t processors, std::uint32_t dims,
                                                     std::uint32_t interval) {
  const auto condition = [=](std::string_view network, std::uint64_t side, std::uint64_t diameter,
                             bool wraps) {
    return CapacityCondition{network, side, diameter,
                             dims * grid_points(side, dims - 1) * (wraps ? side : side - 1),
                             static_cast<double>(processors * diameter) / interval};
  };
  const std::uint64_t sparse = min_grid_side(processors, dims - 1);
  const std::uint64_t dense = min_grid_side(processors, dims);
  // On a sparse torus the distance between processors is a multiple of the side.
  return {condition("sparse_torus", sparse, dims * (sparse - 1) / sparse * sparse, true),
          condition("sparse_mesh", sparse, sparse_mesh_diameter(sparse, dims), false),
          condition("dense_torus", dense, dims * (dense - 1), true),
          condition("dense_mesh", dense, dims * (dense - 1), false)};
}

}  // namespace lightloom::planning

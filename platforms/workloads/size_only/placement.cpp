#include "lightloom/platforms/workloads/size_only/placement.hpp"

#include <functional>
#include <numeric>

#include "lightloom/models/planning/pops/pops_ring.hpp"

namespace lightloom::workloads {
namespace {

/// Consecutive ranks are in consecutive groups.
Placement interleaved(core::NodeId groups, core::NodeId group_nodes) {
  Placement placement{"interleaved"};
  for (core::NodeId rank = 0; rank < groups * group_nodes; ++rank)
    placement.nodes.push_back(rank % groups * group_nodes + rank / groups);
  return placement;
}

/// Consecutive ranks are neighbours in the grid, because every other row runs backwards.
Placement snake(const std::vector<std::uint32_t>& sides, core::NodeId nodes) {
  Placement placement{"snake"};
  for (core::NodeId rank = 0; rank < nodes; ++rank) {
    core::NodeId node = 0;
    core::NodeId stride = 1;
    for (const std::uint32_t side : sides) {
      const core::NodeId position = rank / stride % side;
      node += stride * (rank / stride / side % 2 == 0 ? position : side - 1 - position);
      stride *= side;
    }
    placement.nodes.push_back(node);
  }
  return placement;
}

}  // namespace

Placement identity_placement(core::NodeId nodes) {
  Placement placement{"identity", std::vector<core::NodeId>(nodes)};
  std::iota(placement.nodes.begin(), placement.nodes.end(), 0);
  return placement;
}

std::vector<Placement> candidate_placements(const scenario::FabricDesign& fabric) {
  const core::NodeId nodes = fabric.nodes();
  std::vector placements{identity_placement(nodes)};
  if (const core::NodeId size = fabric.group_nodes(); size > 1 && size < nodes && nodes % size == 0) {
    placements.push_back({"euler-ring", planning::euler_ring({size, nodes / size})});
    placements.push_back(interleaved(nodes / size, size));
  }
  const std::vector<std::uint32_t> sides = fabric.node_grid();
  if (sides.size() > 1 &&
      std::reduce(sides.begin(), sides.end(), std::uint64_t{1}, std::multiplies()) == nodes)
    placements.push_back(snake(sides, nodes));
  return placements;
}

}  // namespace lightloom::workloads

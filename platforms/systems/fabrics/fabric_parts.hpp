#pragma once

#include "lightloom/models/planning/torus/torus_shape.hpp"
#include "lightloom/models/topology/topology.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

// Helpers shared by the built-in fabrics' designs.
namespace lightloom::systems {

scenario::FabricDrawing draw_pops(std::uint32_t d, std::uint32_t g);
scenario::FabricDrawing draw_sparse_torus(const planning::TorusShape& shape);
scenario::FabricDrawing draw_scopin(std::uint32_t cluster_size, std::uint32_t rows, std::uint32_t cols);
scenario::FabricDrawing draw_highway(std::uint32_t nodes);
scenario::FabricDrawing draw_cluster(std::uint32_t nodes);
scenario::FabricDrawing draw_packet(topology::Topology whole, bool is_reconfigured);

/// Returns one list from the scenario's registry, or the built-in items if that list is missing or empty.
template <class Item>
std::vector<Item> registered(const scenario::Scenario& scenario, std::vector<Item> scenario::Registry::* list,
                             std::vector<Item> (*built_in)()) {
  return scenario.registry == nullptr || (scenario.registry->*list).empty() ? built_in()
                                                                            : scenario.registry->*list;
}

}  // namespace lightloom::systems

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/fabric_design.hpp"

namespace lightloom::workloads {

struct Placement {
  std::string name;
  std::vector<core::NodeId> nodes;  ///< One per rank, all different.
};

Placement identity_placement(core::NodeId nodes);
/// The orders of a fabric's nodes that are worth trying, identity first.
std::vector<Placement> candidate_placements(const scenario::FabricDesign& fabric);
/// Reads a CSV file with one row per rank: its node, or the rank and its node.
Placement read_placement(const std::filesystem::path& file, core::NodeId nodes);

}  // namespace lightloom::workloads

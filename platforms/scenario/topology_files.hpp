#pragma once

#include <filesystem>
#include <ostream>

#include "lightloom/models/topology/topology.hpp"

/// docs/reference/topologies.md describes the formats.
namespace lightloom::scenario {

topology::Topology read_edge_list(const std::filesystem::path& file);
topology::Topology read_adjacency_matrix(const std::filesystem::path& file);
topology::Topology read_graphml(const std::filesystem::path& file);
topology::Topology read_dot(const std::filesystem::path& file);

void write_edge_list(std::ostream& stream, const topology::Topology& topology);

}  // namespace lightloom::scenario

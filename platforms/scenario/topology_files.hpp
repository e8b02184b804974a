#pragma once

#include <filesystem>
#include <ostream>
#include <string>

#include "lightloom/models/topology/topology.hpp"

/// docs/reference/topologies.md describes the formats.
namespace lightloom::scenario {

/// Where a file gives each link's length or latency.
struct LinkAttribute {
  std::string name;           ///< If empty, only an edge list's third column is read.
  std::string unit = "auto";  ///< One of `link_units`. With "auto", the end of the name gives it.
};

inline constexpr const char* link_units = "auto m km ns us ms cycles";

topology::Topology read_edge_list(const std::filesystem::path& file);
topology::Topology read_edge_list(const std::filesystem::path& file, const LinkAttribute& attribute);
topology::Topology read_adjacency_matrix(const std::filesystem::path& file);
topology::Topology read_graphml(const std::filesystem::path& file);
topology::Topology read_graphml(const std::filesystem::path& file, const LinkAttribute& attribute);
topology::Topology read_dot(const std::filesystem::path& file);
topology::Topology read_dot(const std::filesystem::path& file, const LinkAttribute& attribute);
topology::Topology read_anynet(const std::filesystem::path& file);

/// Writes the lengths or latencies as a third column, if the links have them and each is the same both ways.
void write_edge_list(std::ostream& stream, const topology::Topology& topology);

}  // namespace lightloom::scenario

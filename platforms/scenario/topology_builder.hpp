#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lightloom/models/topology/topology.hpp"

namespace lightloom::scenario {

/// Collects the nodes and links of a file, so that all formats share the same checks and error messages.
class TopologyBuilder {
 public:
  explicit TopologyBuilder(const std::filesystem::path& file) : file_(file.string()) {}

  /// Returns the node with this name, adding it if it is new. A file names either all its nodes or none.
  topology::Router node(const std::string& name);
  bool has_node(const std::string& name) const { return numbers_.contains(name); }
  /// A link may be listed once from each end. `line` is 0 where it is not known.
  void link(topology::Router from, topology::Router to, std::size_t line);

  /// Named nodes are numbered in the natural order of their names (n2 before n10), so that two files with the
  /// same names get the same numbering.
  topology::Topology finish(topology::Router min_routers = 0);

 private:
  std::string place(std::size_t line) const;
  std::string name_of(topology::Router node) const;

  std::string file_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, topology::Router> numbers_;
  std::map<std::pair<topology::Router, topology::Router>, std::size_t> line_of_link_;
};

}  // namespace lightloom::scenario

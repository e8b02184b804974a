#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lightloom/platforms/scenario/topology_files.hpp"

namespace lightloom::scenario {

class TextLines;

/// Parses the number of a router or a processor. Refuses the current line if `word` is not one.
topology::Router node_number(const std::string& word, const TextLines& lines);

/// Collects the nodes and links of a file, so that all formats share the same checks and error messages.
class TopologyBuilder {
 public:
  explicit TopologyBuilder(const std::filesystem::path& file, LinkAttribute attribute = {})
      : file_(file.string()), attribute_(std::move(attribute)) {}

  /// Takes the name of the links' values from the file's own heading.
  void name_values(const std::string& heading) { attribute_.name = heading; }

  /// Converts one link's value of the attribute. An empty value gives no properties.
  topology::LinkProperties properties_from(std::string_view value, std::size_t line);

  /// Returns the node with this name, adding it if it is new. A file names either all its nodes or none.
  topology::Router node(const std::string& name);
  bool has_node(const std::string& name) const { return numbers_.contains(name); }
  /// A pair gets as many links as it is listed in its more frequent direction. Self-loops are skipped. `line`
  /// is 0 where it is not known, and `properties.cycles` starts with the direction that is listed.
  void link(topology::Router from, topology::Router to, std::size_t line,
            const topology::LinkProperties& properties = {});

  /// Named nodes are numbered in the natural order of their names (n2 before n10), so that two files with the
  /// same names get the same numbering.
  topology::Topology finish(topology::Router min_routers = 0);

 private:
  struct Listing {
    std::size_t line = 0;
    topology::LinkProperties properties;
  };

  using Ends = std::pair<topology::Router, topology::Router>;

  const std::string& unit();
  /// The properties of a link that is listed from both ends, in the direction of `forward`.
  topology::LinkProperties merged(const Listing& forward, const Listing& backward, Ends ends) const;
  std::string place(std::size_t line) const;
  std::string name_of(topology::Router node) const;

  std::string file_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, topology::Router> numbers_;
  LinkAttribute attribute_;
  std::map<Ends, std::vector<Listing>> listings_;
  std::size_t listed_ = 0;
  bool has_properties_ = false;
  topology::Router numbered_routers_ = 0;
  std::size_t self_loops_ = 0;
  std::string first_self_loop_;
  std::vector<std::string> warnings_;
};

}  // namespace lightloom::scenario

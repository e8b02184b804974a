#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "lightloom/models/topology/topology.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"

namespace lightloom::scenario {

using PathResolver = std::function<std::filesystem::path(const std::string&)>;

/// Loads a topology from a generator name, as in "torus:4x4", or from a file, whose path `resolve` supplies.
/// The topology need not be connected. An error message names the file and line, if known.
topology::Topology load_topology(const std::string& source, const PathResolver& resolve = {},
                                 const LinkAttribute& attribute = {});

/// Loads a topology to simulate, named in `key`'s value. A file is found as by Scenario::input_named_in, and
/// the routers with processors must be connected. An error message also names the key.
topology::Topology load_topology(Scenario& scenario, const Key& key, const std::string& source);

/// The keys that `load_topology` reads for a file.
std::vector<Key> topology_file_keys();

}  // namespace lightloom::scenario

#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "lightloom/models/topology/topology.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::scenario {

using PathResolver = std::function<std::filesystem::path(const std::string&)>;

/// The topology that a user names: a generator, as in "torus:4x4", or a file, whose path `resolve` gives.
/// It need not be connected. A refusal names the place.
topology::Topology load_topology(const std::string& source, const PathResolver& resolve = {});

/// A topology to simulate, named in `key`'s value. A file is found as by Scenario::input_named_in, and the
/// routers with processors must be connected. A refusal names the key as well.
topology::Topology load_topology(Scenario& scenario, const Key& key, const std::string& source);

}  // namespace lightloom::scenario

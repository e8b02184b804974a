#pragma once

#include <optional>

#include "lightloom/models/topology/topology.hpp"

namespace lightloom::topology {

/// Each router's new number.
using Renumbering = std::vector<Router>;

/// Returns the renumbered graph. Its family is `custom` unless the numbers are unchanged.
Topology renumbered(const Topology& topology, const Renumbering& numbers);

/// Numbers that turn `moved` into `target`, processors included, if a bounded search finds them.
std::optional<Renumbering> find_isomorphism(const Topology& target, const Topology& moved);

/// Renumbers every topology but the first, so that fewer ports change their links. If all topologies place
/// their processors identically, a router is exchanged only with one that has as many processors.
std::vector<Renumbering> closest_numberings(std::span<const Topology> topologies);

}  // namespace lightloom::topology

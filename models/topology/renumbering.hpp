#pragma once

#include <optional>

#include "lightloom/models/topology/topology.hpp"

namespace lightloom::topology {

/// Each router's new number.
using Renumbering = std::vector<Router>;

/// The same graph under other numbers. It belongs to no family unless the numbers are unchanged.
Topology renumbered(const Topology& topology, const Renumbering& numbers);

/// Numbers that turn `moved` into `target`, processors included, if a bounded search finds them.
std::optional<Renumbering> find_isomorphism(const Topology& target, const Topology& moved);

/// A renumbering of each topology, the first left as it is, under which fewer ports change their links. If
/// all place their processors alike, a router only takes the place of one with as many.
std::vector<Renumbering> closest_numberings(std::span<const Topology> topologies);

}  // namespace lightloom::topology

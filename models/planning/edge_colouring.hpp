#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lightloom::planning {

/// Colours a regular bipartite multigraph with `vertices` a side. Its edges are listed by left vertex, and
/// `right_ends` has the right vertex of each. No vertex gets a colour twice. There are max(degree, vertices)
/// colours, and each goes to min(degree, vertices) edges. Returns each edge's colour.
std::vector<std::uint32_t> colour_edges_evenly(std::span<const std::uint32_t> right_ends,
                                               std::uint32_t vertices);

}  // namespace lightloom::planning

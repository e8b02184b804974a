#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lightloom::planning {

/// Edge-colours a regular bipartite multigraph with `vertices` vertices per side. The edges are sorted by
/// left vertex, and `right_ends` holds each edge's right vertex. There are max(degree, vertices) colours,
/// each used by min(degree, vertices) edges. Returns each edge's colour.
std::vector<std::uint32_t> colour_edges_evenly(std::span<const std::uint32_t> right_ends,
                                               std::uint32_t vertices);

}  // namespace lightloom::planning

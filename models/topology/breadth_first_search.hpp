#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lightloom/models/topology/topology.hpp"

namespace lightloom::topology {

struct BreadthFirstResult {
  std::vector<Router> order;            ///< The reachable routers in order of discovery, source first.
  std::vector<std::uint32_t> distance;  ///< The number of links from the source, or `unreachable`.
};

/// Searches any graph of `routers` routers. `expand(from, visit)` is called once per reachable router, in
/// order of discovery, and must call `visit(to)` for each neighbour. `visit` returns whether that link is on
/// a shortest path from the source to `to`.
template <class Expand>
BreadthFirstResult breadth_first_search(Router routers, Router source, Expand expand) {
  BreadthFirstResult result{.distance = std::vector<std::uint32_t>(routers, unreachable)};
  result.order.reserve(routers);
  result.order.push_back(source);
  result.distance[source] = 0;
  for (std::size_t head = 0; head < result.order.size(); ++head) {  // NOLINT(modernize-loop-convert)
    const Router from = result.order[head];
    expand(from, [&result, distance = result.distance[from] + 1](Router to) {
      if (result.distance[to] != unreachable) return result.distance[to] == distance;
      result.distance[to] = distance;
      result.order.push_back(to);
      return true;
    });
  }
  return result;
}

inline BreadthFirstResult breadth_first_search(const Adjacency& adjacency, Router source) {
  return breadth_first_search(adjacency.routers(), source, [&](Router from, auto visit) {
    for (const Router to : adjacency.of(from)) visit(to);
  });
}

}  // namespace lightloom::topology

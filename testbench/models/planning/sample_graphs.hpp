#pragma once

#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "lightloom/models/core/random.hpp"
#include "lightloom/models/topology/renumbering.hpp"

namespace lightloom::testbench {

/// A ring lattice randomised by repeated edge swaps. `routers` must be even if `degree` is odd.
inline topology::Topology random_regular(topology::Router routers, std::uint32_t degree,
                                         core::Random& random) {
  using topology::Link;
  std::vector<Link> links;
  for (topology::Router router = 0; router < routers; ++router) {
    for (std::uint32_t step = 1; step <= degree / 2; ++step)
      links.push_back(Link::between(router, (router + step) % routers));
    if (degree % 2 == 1 && router < routers / 2) links.push_back({router, router + routers / 2});
  }
  std::set<Link> present(links.begin(), links.end());
  for (std::size_t swap = 0; swap < 3 * links.size(); ++swap) {
    Link& one = links[random.below(links.size())];
    Link& other = links[random.below(links.size())];
    const bool crossed = random.below(2) == 0;
    const Link first = Link::between(one.low, crossed ? other.high : other.low);
    const Link second = Link::between(one.high, crossed ? other.low : other.high);
    if (first.low == first.high || second.low == second.high || present.contains(first) ||
        present.contains(second))
      continue;
    present.erase(one);
    present.erase(other);
    present.insert({one = first, other = second});
  }
  return topology::from_links("regular", routers, links);
}

/// About `links` uniformly random links, so degrees differ and the graph may be disconnected.
inline topology::Topology random_graph(topology::Router routers, std::size_t links, core::Random& random) {
  std::vector<topology::Link> chosen;
  for (; links > 0; --links) {
    const auto one = static_cast<topology::Router>(random.below(routers));
    chosen.push_back({one, static_cast<topology::Router>((one + 1 + random.below(routers - 1)) % routers)});
  }
  return topology::from_links("random", routers, chosen);
}

inline topology::Topology with_shuffled_numbers(const topology::Topology& graph, core::Random& random) {
  topology::Renumbering numbers(graph.routers());
  std::iota(numbers.begin(), numbers.end(), 0);
  for (std::size_t size = numbers.size(); size > 1; --size)
    std::swap(numbers[size - 1], numbers[random.below(size)]);
  return topology::renumbered(graph, numbers);
}

}  // namespace lightloom::testbench

#include "lightloom/models/topology/renumbering.hpp"

#include <cmath>
#include <numeric>

#include "lightloom/models/topology/comparison.hpp"
#include "lightloom/models/topology/generators.hpp"
#include "lightloom/models/topology/search_order.hpp"

namespace lightloom::topology {
namespace {

Renumbering unchanged_numbers(Router routers) {
  Renumbering numbers(routers);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// The ports that are not on a link common to all topologies.
std::size_t changing_ports(std::span<const Topology> topologies) {
  const std::vector<std::uint32_t> degrees = highest_degrees(topologies);
  return std::accumulate(degrees.begin(), degrees.end(), std::size_t{0}) -
         2 * common_links(topologies).size();
}

/// The router at step `step` of a serpentine walk, which reverses direction at the end of each row.
Router serpentine_router(const std::vector<std::uint32_t>& sides, Router step) {
  Router router = 0;
  Router stride = 1;
  for (const std::uint32_t side : sides) {
    const Router along = step % side;
    step /= side;
    router += stride * (step % 2 == 0 ? along : side - 1 - along);
    stride *= side;
  }
  return router;
}

/// Maps one grid's serpentine walk onto another's. On a hypercube this Gray code preserves every link.
Renumbering serpentine_mapping(const Topology& target, const Topology& moved) {
  const std::vector<std::uint32_t> from = grid_sides(moved);
  const std::vector<std::uint32_t> to = grid_sides(target);
  Renumbering numbers(moved.routers());
  for (Router step = 0; step < numbers.size(); ++step)
    numbers[serpentine_router(from, step)] = serpentine_router(to, step);
  return numbers;
}

/// Minimises the number of changing ports by simulated annealing. Each move swaps two routers' numbers.
class NumberAnnealer {
 public:
  /// `common` has the links that the topologies so far share, and `ports` their highest degrees.
  NumberAnnealer(const Topology& common, std::vector<std::uint32_t> ports, const Topology& moved)
      : common_(common), moved_(moved), ports_(std::move(ports)), processors_(moved.processors) {}

  Renumbering anneal(Renumbering start, double first_temperature) {
    numbers_ = std::move(start);
    router_with_number_.resize(numbers_.size());
    std::size_t link_ends = 0;
    for (Router router = 0; router < numbers_.size(); ++router) {
      router_with_number_[numbers_[router]] = router;
      link_ends += moved_.degree(router);
    }
    const std::size_t routers = numbers_.size();
    const std::size_t steps = std::min(4000 * routers, max_work / (1 + link_ends / routers));
    for (std::size_t step = 0; step < steps; ++step)
      try_swap(first_temperature * static_cast<double>(steps - step) / static_cast<double>(steps));
    return numbers_;
  }

 private:
  static constexpr std::size_t max_work = 12'000'000;

  Router any_of(std::span<const Router> routers) {
    return routers.empty() ? static_cast<Router>(choices_.below(numbers_.size()))
                           : routers[choices_.below(routers.size())];
  }

  std::int64_t cost_of(Router router) const {
    std::int64_t cost = std::max(ports_[numbers_[router]], moved_.degree(router));
    for (const Router neighbour : moved_.of(router))
      cost -= common_.joins(numbers_[router], numbers_[neighbour]) ? 2 : 0;
    return cost;
  }

  /// Moves a router next to one of its own neighbours.
  void try_swap(double temperature) {
    const Router one = any_of({});
    const Router other = router_with_number_[any_of(common_.of(numbers_[any_of(moved_.of(one))]))];
    if (processors_[one] != processors_[other]) return;
    const std::int64_t before = cost_of(one) + cost_of(other);
    std::swap(numbers_[one], numbers_[other]);
    const auto rise = static_cast<double>(cost_of(one) + cost_of(other) - before);
    if (rise > 0 && choices_.fraction() >= std::exp(-rise / temperature))
      std::swap(numbers_[one], numbers_[other]);
    router_with_number_[numbers_[one]] = one;
    router_with_number_[numbers_[other]] = other;
  }

  Adjacency common_;
  Adjacency moved_;
  std::vector<std::uint32_t> ports_;
  std::vector<std::uint32_t> processors_;
  Renumbering numbers_;
  std::vector<Router> router_with_number_;
  SearchOrder choices_;
};

/// Finds the numbering of `moved` that best matches `placed`, and appends the renumbered graph to it.
Renumbering renumber_to_match(std::vector<Topology>& placed, const Topology& moved) {
  Topology common = placed[0];
  common.links = common_links(placed);
  std::vector<Renumbering> candidates{unchanged_numbers(moved.routers())};
  for (const Topology& earlier : placed) {
    if (std::optional<Renumbering> same = find_isomorphism(earlier, moved)) {
      candidates.push_back(std::move(*same));
      break;
    }
  }
  if (candidates.size() == 1) {
    // A low temperature refines the given numbering, and a high temperature starts afresh.
    NumberAnnealer annealer(common, highest_degrees(placed), moved);
    for (const double temperature : {0.4, 1.2})
      candidates.push_back(annealer.anneal(candidates[0], temperature));
  }
  if (!grid_sides(common).empty() && !grid_sides(moved).empty())
    candidates.push_back(serpentine_mapping(common, moved));
  placed.emplace_back();
  Renumbering best = std::ranges::min(candidates, {}, [&](const Renumbering& numbers) {
    placed.back() = renumbered(moved, numbers);
    return changing_ports(placed);
  });
  placed.back() = renumbered(moved, best);
  return best;
}

}  // namespace

Topology renumbered(const Topology& topology, const Renumbering& numbers) {
  if (std::ranges::is_sorted(numbers)) return topology;
  std::vector<Link> links;
  links.reserve(topology.links.size());
  for (const Link& link : topology.links) links.push_back({numbers[link.low], numbers[link.high]});
  Topology result =
      from_parallel_links(topology.name, topology.routers(), std::move(links), topology.link_properties);
  result.warnings = topology.warnings;
  for (Router router = 0; router < topology.routers(); ++router)
    result.processors[numbers[router]] = topology.processors[router];
  return result;
}

std::vector<Renumbering> closest_numberings(std::span<const Topology> topologies) {
  require_same_routers(topologies);
  std::vector<Topology> graphs(topologies.begin(), topologies.end());
  if (std::ranges::any_of(graphs,
                          [&](const Topology& each) { return each.processors != graphs[0].processors; })) {
    for (Topology& each : graphs) each.processors.assign(each.routers(), 1);
  }
  const Renumbering unchanged = unchanged_numbers(graphs[0].routers());
  std::vector<Topology> placed{graphs[0]};
  std::vector<Renumbering> numberings{unchanged};
  for (const Topology& moved : std::span(graphs).subspan(1))
    numberings.push_back(renumber_to_match(placed, moved));
  if (changing_ports(placed) >= changing_ports(topologies)) numberings.assign(topologies.size(), unchanged);
  return numberings;
}

}  // namespace lightloom::topology

#include <array>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <queue>

#include "lightloom/models/topology/generators.hpp"
#include "lightloom/models/topology/metrics.hpp"
#include "lightloom/models/topology/search_order.hpp"

namespace lightloom::topology {
namespace {

/// With dimension-order routing between all pairs of routers, no link of a grid carries more than the middle
/// link of the longest side. All pairs that a bisection separates must share the links that it cuts.
std::uint64_t grid_lower_bound(const Topology& grid) {
  const std::uint64_t side = std::ranges::max(grid_sides(grid));
  if (side == 1) return 0;
  const auto pairs_separated = [](std::uint64_t count) { return count / 2 * ((count + 1) / 2); };
  const std::uint64_t directions = grid.family == Family::torus && side > 2 ? 2 : 1;
  const std::uint64_t load = pairs_separated(side) * (grid.routers() / side);
  return (directions * pairs_separated(grid.routers()) + load - 1) / load;
}

/// The Fiduccia-Mattheyses heuristic: moves each router across once, highest gain first, and keeps the best
/// balanced partition seen.
class CutImprover {
 public:
  /// Starts with the first half of `order` on one side.
  CutImprover(const Topology& topology, const Adjacency& adjacency, const std::vector<Router>& order)
      : topology_(topology), adjacency_(adjacency), side_(order.size()), gain_(order.size()) {
    for (const Router router : order) {
      excess_ += weight(router);
      gain_[router] = -std::int64_t{adjacency.degree(router)};
    }
    for (auto router = order.begin(); excess_ > 1; ++router) move(*router);
  }

  std::uint64_t best_cut() {
    constexpr int max_passes = 12;
    for (int pass = 0; pass < max_passes && improve();) ++pass;
    return cut_;
  }

 private:
  using GainQueue = std::priority_queue<std::pair<std::int64_t, Router>>;

  std::int64_t weight(Router router) const { return topology_.processors[router] > 0 ? 1 : 0; }

  void move(Router router) {
    excess_ += 2 * (side_[router] == 0 ? -weight(router) : weight(router));
    side_[router] ^= 1;
    cut_ -= gain_[router];
    gain_[router] = -gain_[router];
    for (const Router other : adjacency_.of(router)) gain_[other] += side_[other] == side_[router] ? -2 : 2;
  }

  bool improve() {
    constexpr std::size_t max_moves_without_gain = 1000;
    std::array<GainQueue, 2> queues;
    for (Router router = 0; router < side_.size(); ++router)
      queues[side_[router]].emplace(gain_[router], router);
    std::vector<bool> moved(side_.size());
    std::vector<Router> since_best;
    const std::int64_t before = cut_;
    for (std::int64_t best = cut_; since_best.size() < max_moves_without_gain;) {
      for (GainQueue& each : queues) {
        while (!each.empty() && (moved[each.top().second] || gain_[each.top().second] != each.top().first))
          each.pop();
      }
      const bool can_move_first = !queues[0].empty() && excess_ >= -1;
      const bool can_move_second = !queues[1].empty() && excess_ <= 1;
      if (!can_move_first && !can_move_second) break;
      const Router router =
          queues[!can_move_first || (can_move_second && queues[0].top() < queues[1].top()) ? 1 : 0]
              .top()
              .second;
      move(since_best.emplace_back(router));
      moved[router] = true;
      for (const Router other : adjacency_.of(router)) queues[side_[other]].emplace(gain_[other], other);
      if (std::abs(excess_) > 1 || cut_ >= best) continue;
      best = cut_;
      since_best.clear();
    }
    for (const Router router : since_best) move(router);
    return cut_ < before;
  }

  const Topology& topology_;
  const Adjacency& adjacency_;
  std::vector<std::uint8_t> side_;
  std::vector<std::int64_t> gain_;  ///< The reduction in the cut from moving each router.
  std::int64_t excess_ = 0;         ///< Routers with processors on side 0, minus those on side 1.
  std::int64_t cut_ = 0;
};

/// Branch and bound over every bisection of a graph with at most 64 routers.
class CutSearch {
 public:
  static constexpr Router max_routers = 64;

  CutSearch(const Topology& topology, std::uint64_t known_cut) : best_(known_cut), size_(topology.routers()) {
    for (std::size_t index = 0; index < topology.links.size(); ++index) {
      const auto [low, high] = topology.links[index];
      const std::size_t copy = index - topology.links_between(low, high).first;
      if (copy == neighbours_.size()) neighbours_.emplace_back();
      neighbours_[copy][low] |= bit(high);
      neighbours_[copy][high] |= bit(low);
    }
    for (Router router = 0; router < size_; ++router)
      counted_ |= topology.processors[router] > 0 ? bit(router) : 0;
  }

  /// Empty if the search exceeds `max_steps`.
  std::optional<std::uint64_t> min_cut() {
    search({bit(0), 0}, 0);
    return steps_ > max_steps ? std::nullopt : std::optional(best_);
  }

 private:
  static constexpr std::uint64_t max_steps = 1'000'000;

  static std::uint64_t bit(Router router) { return std::uint64_t{1} << router; }

  int links_to(Router router, std::uint64_t others) const {
    int links = 0;
    for (const auto& neighbours : neighbours_) links += std::popcount(neighbours[router] & others);
    return links;
  }

  void search(std::array<std::uint64_t, 2> sides, std::uint64_t cut) {
    const int half = (std::popcount(counted_) + 1) / 2;
    steps_ += neighbours_.size();
    if (steps_ > max_steps || std::popcount(sides[0] & counted_) > half ||
        std::popcount(sides[1] & counted_) > half)
      return;
    std::uint64_t bound = cut;
    std::optional<Router> next;
    int max_placed = -1;
    for (Router router = 0; router < size_; ++router) {
      if (((sides[0] | sides[1]) & bit(router)) != 0) continue;
      const int first = links_to(router, sides[0]);
      const int second = links_to(router, sides[1]);
      bound += std::min(first, second);
      if (first + second <= max_placed) continue;
      max_placed = first + second;
      next = router;
    }
    if (bound >= best_) return;
    if (!next) {
      best_ = cut;
      return;
    }
    search({sides[0] | bit(*next), sides[1]}, cut + links_to(*next, sides[1]));
    search({sides[0], sides[1] | bit(*next)}, cut + links_to(*next, sides[0]));
  }

  std::uint64_t best_;
  Router size_;
  /// Entry k has each router's neighbours by more than k parallel links.
  std::vector<std::array<std::uint64_t, max_routers>> neighbours_;
  std::uint64_t counted_ = 0;
  std::uint64_t steps_ = 0;
};

/// Orders the routers of a grid along its longest side, and those of any other graph by number.
std::vector<Router> natural_order(const Topology& topology) {
  std::vector<Router> order(topology.routers());
  std::iota(order.begin(), order.end(), 0);
  const std::vector<std::uint32_t> sides = grid_sides(topology);
  if (sides.empty()) return order;
  const auto longest = std::ranges::max_element(sides);
  const Router stride = std::accumulate(sides.begin(), longest, Router{1}, std::multiplies());
  std::ranges::stable_sort(order, {}, [&](Router router) { return router / stride % *longest; });
  return order;
}

}  // namespace

Bisection bisection_of(const Topology& topology) {
  if (topology.links.empty()) return {};
  if (topology.family == Family::fat_tree) {
    // A fat tree has full bisection bandwidth.
    const std::uint64_t half = topology.processor_routers().size() / 2;
    return {half, half};
  }
  if (topology.family == Family::leaf_spine) {
    // Each spine has one link to every leaf of the smaller half.
    const std::uint64_t cut = std::uint64_t{topology.parameters[0] / 2} * topology.parameters[1];
    return {cut, cut};
  }
  Bisection bisection{.at_most = topology.links.size()};
  if (!grid_sides(topology).empty()) bisection.at_least = grid_lower_bound(topology);

  const Adjacency adjacency(topology);
  std::vector<Router> order = natural_order(topology);
  SearchOrder choices;
  const std::size_t starts = std::clamp<std::size_t>(200'000 / (order.size() + topology.links.size()), 2, 32);
  for (std::size_t start = 0; start < starts && !bisection.exact(); ++start) {
    if (start > 0) {
      const std::vector<std::uint32_t> distance =
          distances_from(adjacency, order[choices.below(order.size())]);
      std::ranges::stable_sort(order, {}, [&](Router router) { return distance[router]; });
    }
    bisection.at_most = std::min(bisection.at_most, CutImprover(topology, adjacency, order).best_cut());
  }
  if (bisection.exact() || topology.routers() > CutSearch::max_routers) return bisection;
  const std::optional<std::uint64_t> minimum = CutSearch(topology, bisection.at_most).min_cut();
  return minimum ? Bisection{*minimum, *minimum} : bisection;
}

}  // namespace lightloom::topology

#include <numeric>

#include "lightloom/models/topology/renumbering.hpp"

namespace lightloom::topology {
namespace {

/// Colour refinement with individualisation: colours each router by its neighbourhood and, where colours tie,
/// tries each router of that colour as the image of one. Matchers that extend a mapping one router at a time
/// take exponential time on regular graphs.
class IsomorphismSearch {
 public:
  IsomorphismSearch(const Topology& target, const Topology& moved)
      : moved_links_(moved.links), target_(target), moved_(moved) {}

  using Colours = std::vector<std::uint64_t>;

  std::optional<Renumbering> search(Colours of_target, Colours of_moved) {
    std::vector<Router> targets;
    std::vector<Router> movers;
    for (std::size_t classes = 0;;) {
      work_ += 4 * moved_links_.size() + 8 * of_target.size();
      if (work_ > max_work) return std::nullopt;
      targets = refine(target_, of_target);
      movers = refine(moved_, of_moved);
      std::size_t count = 1;
      for (std::size_t rank = 0; rank < targets.size(); ++rank) {
        if (of_target[targets[rank]] != of_moved[movers[rank]]) return std::nullopt;
        if (rank > 0 && of_target[targets[rank]] != of_target[targets[rank - 1]]) ++count;
      }
      if (count <= classes) break;
      classes = count;
    }

    Renumbering numbers(movers.size());
    for (std::size_t rank = 0; rank < movers.size(); ++rank) numbers[movers[rank]] = targets[rank];
    const auto is_kept = [&](Link link) {
      return target_.links_between(numbers[link.low], numbers[link.high]) ==
             moved_.links_between(link.low, link.high);
    };
    if (std::ranges::all_of(moved_links_, is_kept)) return numbers;

    const auto open = std::ranges::adjacent_find(movers, {}, [&](Router router) { return of_moved[router]; });
    if (open == movers.end()) return std::nullopt;
    const std::uint64_t colour = of_moved[*open]++;
    for (const Router image : targets) {
      if (of_target[image] != colour || work_ > max_work) continue;
      Colours tried = of_target;
      ++tried[image];
      if (std::optional<Renumbering> found = search(std::move(tried), of_moved)) return found;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::uint64_t max_work = 100'000'000;

  static std::uint64_t mix_hash(std::uint64_t word) {
    for (int round = 0; round < 2; ++round) word = (word ^ word >> 31) * 0x9e37'79b9'7f4a'7c15 + 1;
    return word;
  }

  /// Hashes the neighbours' colours into each router's colour, and returns the routers sorted by colour.
  static std::vector<Router> refine(const Adjacency& graph, Colours& colours) {
    Colours next(colours.size());
    for (Router router = 0; router < graph.routers(); ++router) {
      std::uint64_t neighbour_hash = 0;
      for (const Router neighbour : graph.of(router)) neighbour_hash += mix_hash(colours[neighbour]);
      next[router] = mix_hash(mix_hash(neighbour_hash) + colours[router]);
    }
    colours = std::move(next);
    std::vector<Router> order(colours.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Router router) { return colours[router]; });
    return order;
  }

  std::span<const Link> moved_links_;
  Adjacency target_;
  Adjacency moved_;
  std::uint64_t work_ = 0;
};

}  // namespace

std::optional<Renumbering> find_isomorphism(const Topology& target, const Topology& moved) {
  if (target.routers() != moved.routers() || target.links.size() != moved.links.size()) return std::nullopt;
  return IsomorphismSearch(target, moved)
      .search({target.processors.begin(), target.processors.end()},
              {moved.processors.begin(), moved.processors.end()});
}

}  // namespace lightloom::topology

#include "lightloom/models/planning/switches/thesis_synthesis.hpp"

#include <iterator>
#include <set>

#include <fmt/core.h>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/planning/switches/port_graph.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace crosspoint {
namespace {

/// The searches recurse once for each changed link.
constexpr std::size_t max_thesis_links = 4096;

template <class... Arguments>
[[noreturn]] void refuse_thesis(fmt::format_string<Arguments...> why, Arguments&&... arguments) {
  throw BadInput(fmt::format("the thesis method {}; the method best has no such limit",
                             fmt::format(why, std::forward<Arguments>(arguments)...)));
}

struct StepCount {
  std::uint64_t limit = 0;
  std::uint64_t taken = 0;

  void take(std::uint64_t steps, std::string_view stage) {
    taken += steps;
    if (taken > limit) refuse_thesis("exceeded its bound of {} steps while {}", limit, stage);
  }
};

/// The nodes on the two sides of a switch.
struct GroupPair {
  std::vector<Trail> chains;
  std::vector<std::uint32_t> links;  ///< Ascending. The second topology's are numbered after the first's.
  std::vector<Router> signature;     ///< The three nodes of each link delta, sorted.
};

/// Group pairs indexed by their number of link deltas. The thesis's equivalence filter drops duplicates.
class GroupPairs {
 public:
  explicit GroupPairs(std::size_t max_deltas) : by_deltas_(max_deltas + 1) {}

  void add(GroupPair pair) {
    if (signatures_.insert(pair.signature).second)
      by_deltas_[pair.links.size() / 2].push_back(std::move(pair));
  }
  std::span<const GroupPair> with(std::size_t deltas) const {
    return deltas < by_deltas_.size() ? std::span(by_deltas_[deltas]) : std::span<const GroupPair>();
  }

 private:
  std::vector<std::vector<GroupPair>> by_deltas_;
  std::set<std::vector<Router>> signatures_;
};

/// A link delta (source, old <-> new) moves one port of `source` from node `old` to node `new`. Each delta of
/// a chain starts where the previous one ended, and the chain closes when it returns to the first old node.
class Chaining {
 public:
  Chaining(Router routers, const ChangedLinks& changed, std::size_t max_deltas, StepCount& steps)
      : max_deltas_(max_deltas), steps_(steps), found_(max_deltas) {
    for (std::size_t topology = 0; topology < 2; ++topology) {
      exits_[topology].resize(routers);
      for (const Link& link : changed[topology]) {
        const auto number = static_cast<std::uint32_t>(in_chain_.size());
        exits_[topology][link.low].push_back({link.high, number});
        exits_[topology][link.high].push_back({link.low, number});
        in_chain_.push_back(false);
      }
    }
  }

  std::uint64_t link_deltas() const {
    std::uint64_t count = 0;
    for (Router node = 0; node < exits_[0].size(); ++node)
      count += exits_[0][node].size() * exits_[1][node].size();
    return count;
  }

  GroupPairs all_chains() {
    for (root_ = 0; root_ < exits_[0].size(); ++root_) {
      for (const Exit& head : exits_[0][root_]) {
        if (head.to < root_) continue;
        nodes_.assign(1, head.to);
        follow({root_, head.link});
      }
    }
    return std::move(found_);
  }

 private:
  struct Exit {
    Router to = 0;
    std::uint32_t link = 0;
  };

  /// Adds half a link delta: an old link to its source, or a new link from it.
  void follow(const Exit& exit) {
    steps_.take(1, "chaining");
    const bool steps_back = exit.to < root_;
    const bool overlaps = in_chain_[exit.link];
    if (steps_back || overlaps) return;
    in_chain_[exit.link] = true;
    links_.push_back(exit.link);
    if (links_.size() % 2 == 0 && exit.to == nodes_[0]) record();
    nodes_.push_back(exit.to);
    if (links_.size() < 2 * max_deltas_) {
      for (const Exit& next : exits_[links_.size() % 2][exit.to]) follow(next);
    }
    nodes_.pop_back();
    links_.pop_back();
    in_chain_[exit.link] = false;
  }

  void record() {
    steps_.take(links_.size(), "chaining");
    // Reversing puts the sources first, and so on the left, directly opposite their old nodes.
    GroupPair pair{{Trail{{nodes_.rbegin(), nodes_.rend()}}}, links_, nodes_};
    for (std::size_t index = 0; index < nodes_.size(); index += 2) pair.signature.push_back(nodes_[index]);
    std::ranges::sort(pair.links);
    std::ranges::sort(pair.signature);
    found_.add(std::move(pair));
  }

  std::size_t max_deltas_;
  StepCount& steps_;
  std::array<std::vector<std::vector<Exit>>, 2> exits_;
  std::vector<bool> in_chain_;
  Router root_ = 0;
  std::vector<Router> nodes_;
  std::vector<std::uint32_t> links_;
  GroupPairs found_;
};

bool have_common_link(const GroupPair& one, const GroupPair& other) {
  return std::ranges::any_of(
      one.links, [&](std::uint32_t link) { return std::ranges::binary_search(other.links, link); });
}

GroupPair side_by_side(const GroupPair& one, const GroupPair& other) {
  GroupPair both;
  std::ranges::merge(one.links, other.links, std::back_inserter(both.links));
  std::ranges::merge(one.signature, other.signature, std::back_inserter(both.signature));
  both.chains = one.chains;
  both.chains.insert(both.chains.end(), other.chains.begin(), other.chains.end());
  return both;
}

/// Each composite combines its shortest chain with another chain or a smaller composite.
GroupPairs composites_of(const GroupPairs& chains, std::size_t max_deltas, StepCount& steps) {
  GroupPairs composites(max_deltas);
  const auto combine = [&](std::span<const GroupPair> shorter, std::span<const GroupPair> longer) {
    for (const GroupPair& one : shorter) {
      for (const GroupPair& other : longer) {
        const bool overlap = have_common_link(one, other);
        steps.take(overlap ? 1 : one.links.size() + other.links.size(), "making composites");
        if (!overlap) composites.add(side_by_side(one, other));
      }
    }
  };
  for (std::size_t deltas = 4; deltas <= max_deltas; ++deltas) {
    for (std::size_t part = 2; 2 * part <= deltas; ++part) {
      combine(chains.with(part), chains.with(deltas - part));
      combine(chains.with(part), composites.with(deltas - part));
    }
  }
  return composites;
}

/// Branch and bound for the fewest group pairs that cover each changed link exactly once. The thesis allows
/// overlaps where the radix does not fit, but a node has no spare port for them, so here a switch may be
/// partly filled instead.
class Selection {
 public:
  Selection(std::size_t changed, std::size_t radix, StepCount& steps)
      : radix_(radix), steps_(steps), made_(2 * changed), starting_at_(changed) {}

  /// Candidates must be added in order of decreasing size.
  void add_candidates(std::span<const GroupPair> pairs) {
    for (const GroupPair& pair : pairs) starting_at_[pair.links[0]].push_back(&pair);
  }

  std::optional<std::vector<const GroupPair*>> select() {
    search(0, starting_at_.size());
    return best_;
  }

 private:
  void search(std::size_t link, std::size_t missing) {
    if (missing == 0) {
      best_ = chosen_;
      return;
    }
    while (made_[link]) ++link;
    for (const GroupPair* pair : starting_at_[link]) {
      const std::size_t left = missing - pair->links.size() / 2;
      if (best_ && (chosen_.size() + 1 + ceil_div(left, radix_) >= best_->size() || out_of_steps())) return;
      steps_.take(1, "selecting");
      if (std::ranges::any_of(pair->links, [this](std::uint32_t each) { return bool(made_[each]); }))
        continue;
      for (const std::uint32_t each : pair->links) made_[each] = true;
      chosen_.push_back(pair);
      search(link, left);
      chosen_.pop_back();
      for (const std::uint32_t each : pair->links) made_[each] = false;
    }
  }

  bool out_of_steps() const { return steps_.taken == steps_.limit; }

  std::size_t radix_;
  StepCount& steps_;
  std::vector<bool> made_;
  std::vector<std::vector<const GroupPair*>> starting_at_;  ///< Indexed by lowest link.
  std::vector<const GroupPair*> chosen_;
  std::optional<std::vector<const GroupPair*>> best_;
};

SwitchPlan switches_for(const std::vector<const GroupPair*>& pairs) {
  std::vector<Trail> trails;
  std::vector<Placement> placements;
  for (std::uint32_t index = 0; index < pairs.size(); ++index) {
    trails.insert(trails.end(), pairs[index]->chains.begin(), pairs[index]->chains.end());
    for (std::uint32_t port = 0; port < pairs[index]->links.size(); ++port)
      placements.push_back({index, port % 2});
  }
  return wire(ports_of(trails), placements, 2);
}

ChangedLinks thesis_changes(std::span<const topology::Topology> topologies) {
  if (topologies.size() != 2) refuse_thesis("takes two topologies, not {}", topologies.size());
  const topology::Topology& first = topologies[0];
  const topology::Topology& second = topologies[1];
  const topology::Adjacency before(first);
  const topology::Adjacency after(second);
  for (Router node = 0; node < first.routers(); ++node) {
    if (before.degree(node) == after.degree(node)) continue;
    refuse_thesis("needs equal degrees, but node {} has {} links in {} and {} in {}", first.label(node),
                  before.degree(node), first.name, after.degree(node), second.name);
  }
  ChangedLinks changed{links_beyond(first, second.links), links_beyond(second, first.links)};
  if (changed[0].size() > max_thesis_links)
    refuse_thesis("has a bound of {} changed links, and here {} change", max_thesis_links, changed[0].size());
  return changed;
}

}  // namespace
}  // namespace crosspoint

ThesisPlan synthesise_by_thesis(std::span<const topology::Topology> topologies, std::uint32_t radix,
                                std::uint64_t step_limit) {
  using namespace crosspoint;
  require_problem(topologies, radix);
  const ChangedLinks changed = thesis_changes(topologies);
  const std::size_t max_deltas = std::min<std::size_t>(radix, changed[0].size());

  StepCount steps{step_limit};
  Chaining chaining(topologies[0].routers(), changed, max_deltas, steps);
  const GroupPairs chains = chaining.all_chains();
  const GroupPairs composites = composites_of(chains, max_deltas, steps);

  Selection selection(changed[0].size(), radix, steps);
  for (std::size_t deltas = max_deltas; deltas > 0; --deltas) {
    selection.add_candidates(chains.with(deltas));
    selection.add_candidates(composites.with(deltas));
  }
  const auto selected = selection.select();
  if (!selected) refuse_thesis("found no group pairs of radix {} that make each changed link once", radix);
  return {completed(switches_for(*selected), topologies, radix),
          {chaining.link_deltas(), chains.with(radix).size(), composites.with(radix).size()}};
}

}  // namespace lightloom::planning

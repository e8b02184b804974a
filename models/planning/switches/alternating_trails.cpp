#include "lightloom/models/planning/switches/alternating_trails.hpp"

#include <algorithm>
#include <limits>

#include <boost/container/small_vector.hpp>

namespace lightloom::planning::crosspoint {
namespace {

class TrailFinder {
 public:
  TrailFinder(Router routers, const ChangedLinks& changed)
      : states_(2 * std::size_t{routers}), surplus_(routers), index_in_walk_(2 * routers, none) {
    for (std::uint32_t topology = 0; topology < 2; ++topology) {
      for (const Link& link : changed[topology]) {
        const auto index = static_cast<std::uint32_t>(ends_.size());
        ends_.push_back({2 * link.low + topology, 2 * link.high + topology});
        for (const State end : ends_.back()) {
          states_[end].exits.push_back({index, after(index, end)});
          surplus_[end / 2] += sign(end);
        }
      }
    }
    taken_.resize(ends_.size());
    for (Tree& tree : trees_) tree.is_visited.resize(states_.size());
  }

  void take_short_trails(std::size_t max_ports, const std::function<void(std::uint32_t)>& on_link = {}) {
    for (std::uint32_t link = 0; link < ends_.size() && ends_[link][0] % 2 == 0; ++link) {
      if (on_link) on_link(link);
      if (!taken_[link]) take_shortest_through(link, max_ports);
    }
  }

  /// Takes open trails first. Every node is then balanced, so any further walk returns to its start.
  std::vector<Trail> take_remaining() {
    for (State start = 0; start < states_.size(); ++start) {
      while (has_surplus(start)) {
        surplus_[start / 2] -= sign(start);
        walk(start, false);
      }
    }
    for (State start = 0; start < states_.size(); ++start) {
      while (!states_[start].exits.empty()) walk(start, true);
    }
    return std::move(trails_);
  }

 private:
  /// Encodes 2 * node + the topology of the next link to follow.
  using State = std::uint32_t;
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  /// The maximum number of links examined per search, which keeps the total time linear.
  static constexpr std::size_t search_budget = 1024;

  struct Exit {
    std::uint32_t link;
    State next;
  };
  /// The searches are bound by cache misses, so a state of the usual degree takes one cache line.
  struct alignas(64) StateLinks {
    boost::container::small_vector<Exit, 4> exits;  ///< The links not yet taken.
  };
  struct Tree {
    std::vector<std::uint8_t> is_visited;
    std::array<State, search_budget + 1> visited{};          ///< In breadth-first order.
    std::array<std::uint32_t, search_budget + 1> by_link{};  ///< The link that led to each of those.
    std::size_t size = 0;
    std::size_t frontier = 0;  ///< Where the latest level starts.

    void visit(State state, std::uint32_t link) {
      is_visited[state] = 1;
      by_link[size] = link;
      visited[size++] = state;
    }
    void restart(State root) {
      for (const State state : std::span(visited).first(size)) is_visited[state] = 0;
      size = frontier = 0;
      visit(root, none);
    }
    std::uint32_t link_to(State state) const {
      return by_link[std::ranges::find(visited, state) - visited.begin()];
    }
    std::size_t frontier_size() const { return size - frontier; }
  };

  static int sign(State state) { return state % 2 == 0 ? 1 : -1; }
  bool has_surplus(State state) const { return surplus_[state / 2] * sign(state) > 0; }
  State far_end(std::uint32_t link, State near) const { return ends_[link][0] ^ ends_[link][1] ^ near; }
  State after(std::uint32_t link, State from) const { return far_end(link, from) ^ 1; }

  void take(std::uint32_t link) {
    taken_[link] = true;
    for (const State end : ends_[link]) {
      auto& exits = states_[end].exits;
      exits.erase(std::ranges::find(exits.rbegin(), exits.rend(), link, &Exit::link).base() - 1);
    }
  }

  void record(std::span<const State> states, bool closed) {
    Trail& trail = trails_.emplace_back(Trail{.closed = closed, .first = states[0] % 2});
    for (const State state : states) trail.nodes.push_back(state / 2);
  }

  /// Runs a bidirectional search from the two ends of a link until the search trees meet.
  void take_shortest_through(std::uint32_t link, std::size_t max_ports) {
    for (std::size_t side = 0; side < 2; ++side) trees_[side].restart(ends_[link][side] ^ 1);
    std::size_t examined = 0;
    for (std::size_t length = 2; length <= max_ports; ++length) {
      const bool second = trees_[1].frontier_size() < trees_[0].frontier_size();
      Tree& tree = trees_[second ? 1 : 0];
      const Tree& other = trees_[second ? 0 : 1];
      if (tree.frontier_size() == 0) return;
      for (const std::size_t end = tree.size; tree.frontier < end; ++tree.frontier) {
        constexpr std::size_t look_ahead = 6;
        __builtin_prefetch(&states_[tree.visited[std::min(tree.frontier + look_ahead, end - 1)]]);
        for (const auto [exit, next] : states_[tree.visited[tree.frontier]].exits) {
          if (++examined > search_budget) return;
          if (exit == link || tree.is_visited[next] != 0) continue;
          tree.visit(next, exit);
          if (other.is_visited[next ^ 1] != 0 && close(link, second ? next ^ 1 : next)) return;
        }
      }
    }
  }

  /// Takes the trail whose halves meet in state `meeting` of the first tree, unless it uses a link twice.
  bool close(std::uint32_t link, State meeting) {
    std::vector<std::uint32_t> links;
    const auto climb = [&](const Tree& tree, State state) {
      for (; state != tree.visited.front(); state = far_end(links.back(), state ^ 1))
        links.push_back(tree.link_to(state));
    };
    climb(trees_[0], meeting);
    links.push_back(link);
    std::ranges::reverse(links);
    climb(trees_[1], meeting ^ 1);

    std::vector<State> states;
    State state = ends_[link][1];
    for (const std::uint32_t each : links) state = after(each, states.emplace_back(state));
    std::ranges::sort(links);
    if (std::ranges::adjacent_find(links) != links.end()) return false;
    for (const std::uint32_t each : links) take(each);
    record(states, true);
    return true;
  }

  /// Follows arbitrary links, and splits off a closed trail whenever the walk revisits a state.
  void walk(State start, bool closed) {
    std::vector<State> states{start};
    index_in_walk_[start] = 0;
    do {
      const auto [link, next] = states_[states.back()].exits.back();
      take(link);
      if (index_in_walk_[next] != none) {
        const std::size_t kept = index_in_walk_[next] + 1;
        record(std::span(states).subspan(kept - 1), true);
        for (; states.size() > kept; states.pop_back()) index_in_walk_[states.back()] = none;
        continue;
      }
      index_in_walk_[next] = static_cast<std::uint32_t>(states.size());
      states.push_back(next);
      if (has_surplus(next ^ 1)) {
        surplus_[next / 2] -= sign(next ^ 1);
        record(states, false);
        break;
      }
    } while (!closed || states.size() > 1);
    for (const State state : states) index_in_walk_[state] = none;
  }

  std::vector<std::array<State, 2>> ends_;
  std::vector<bool> taken_;
  std::vector<StateLinks> states_;
  std::vector<int> surplus_;  ///< Degree in the first topology minus degree in the second.
  std::vector<std::uint32_t> index_in_walk_;
  std::array<Tree, 2> trees_;
  std::vector<Trail> trails_;
};

}  // namespace

std::vector<Trail> alternating_trails(Router routers, const ChangedLinks& changed, std::size_t max_ports,
                                      const ProgressCallback& progress) {
  TrailFinder finder(routers, changed);
  // Short trails are taken first, because they pack best and a longer trail may break several of them.
  for (const std::size_t ports : {4, 6}) {
    if (ports < max_ports) finder.take_short_trails(ports);
  }
  finder.take_short_trails(max_ports, [&](std::uint32_t link) {
    if (progress) progress(link, changed[0].size());
  });
  return finder.take_remaining();
}

}  // namespace lightloom::planning::crosspoint

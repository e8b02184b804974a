#include "lightloom/models/fabrics/packet/table_routing.hpp"

#include <functional>
#include <queue>

#include "lightloom/models/topology/breadth_first_search.hpp"

namespace lightloom::fabrics {

using topology::Router;

TableRouting::TableRouting(const topology::Topology& topology, std::uint32_t vcs, std::uint32_t layers,
                           core::Random random)
    : adjacency_(topology),
      vcs_(vcs),
      layers_(layers),
      random_(random),
      rank_(topology.routers(), topology::unreachable),
      shortest_(topology.routers()),
      without_valleys_(topology.routers()) {
  rank_routers(topology.processor_routers().at(0));
  for (Router router = 0; router < topology.routers(); ++router) rank_routers(router);
  // On a tree, only the paths with the fewest links are free of deadlock.
  if (layers > 0) weigh_links(topology);
}

void TableRouting::rank_routers(Router root) {
  const auto add = [this](Router router) {
    if (rank_[router] != topology::unreachable) return;
    rank_[router] = static_cast<std::uint32_t>(ranked_.size());
    ranked_.push_back(router);
  };
  std::size_t head = ranked_.size();
  for (add(root); head < ranked_.size(); ++head) std::ranges::for_each(adjacency_.of(ranked_[head]), add);
}

void TableRouting::weigh_links(const topology::Topology& topology) {
  if (std::ranges::none_of(topology.link_properties,
                           [](const auto& link) { return link.cycles[0] + link.cycles[1] > 0; }))
    return;
  link_costs_.resize(topology.routers());
  path_costs_.resize(topology.routers());
  for (std::size_t link = 0; link < topology.links.size(); ++link) {
    const auto [upwards, downwards] = topology.link_properties[link].cycles;
    const auto cost = [](std::uint32_t cycles) { return std::max(cycles, 1U) * cost_per_cycle + 1; };
    link_costs_[topology.links[link].low].push_back({cost(upwards), cost(downwards)});
    link_costs_[topology.links[link].high].push_back({cost(downwards), cost(upwards)});
  }
}

devices::Turn TableRouting::turn(Router at, Router target, std::uint8_t& state) {
  if (layers_ == 0) return {shortest_step(at, target), 0, static_cast<std::uint8_t>(vcs_)};

  const std::uint32_t last = layers_ - 1;
  std::uint32_t layer = state / 2U;
  bool came_down = state % 2 != 0;
  std::uint16_t step = shortest_step(at, target);
  if (layer < last && came_down && !leads_down(at, adjacency_.of(at)[step])) {
    ++layer;
    came_down = false;
  }
  const std::vector<Shortest>& shortest = shortest_to(target);
  if (layer == last && shortest[at].valleys[came_down] > 0)
    step = step_without_valleys(at, target, came_down);

  // Higher layers have more virtual channels, so use the highest that leaves one layer per remaining valley.
  const Router next = adjacency_.of(at)[step];
  const bool down = leads_down(at, next);
  layer = std::max(layer, last - std::min<std::uint32_t>(last, shortest[next].valleys[down]));
  state = static_cast<std::uint8_t>(2 * layer + (down ? 1 : 0));
  return {step, 0, static_cast<std::uint8_t>(vcs_ - (last - layer))};
}

std::uint32_t TableRouting::distance(Router from, Router to) {
  return layers_ == 1 ? without_valleys_to(to)[from].links[0] : shortest_to(to)[from].links;
}

std::optional<std::uint64_t> TableRouting::link_cycles(Router from, Router to) {
  if (link_costs_.empty()) return std::nullopt;
  shortest_to(to);
  return path_costs_[to][from] / cost_per_cycle;
}

template <class Predicate>
std::uint16_t TableRouting::random_neighbour(Router at, Predicate is_candidate) {
  choices_.clear();
  std::uint16_t index = 0;
  for (const Router next : adjacency_.of(at)) {
    if (is_candidate(next, index)) choices_.push_back(index);
    ++index;
  }
  return choices_.size() == 1 ? choices_.front() : choices_[random_.below(choices_.size())];
}

std::uint16_t TableRouting::shortest_step(Router at, Router target) {
  const std::vector<Shortest>& table = shortest_to(target);
  if (link_costs_.empty())
    return random_neighbour(
        at, [&](Router next, std::uint16_t /*link*/) { return table[next].links < table[at].links; });
  const std::vector<std::uint64_t>& costs = path_costs_[target];
  return random_neighbour(at, [&](Router next, std::uint16_t link) {
    return costs[next] + link_costs_[at][link][0] == costs[at];
  });
}

std::uint16_t TableRouting::step_without_valleys(Router at, Router target, bool came_down) {
  const std::vector<WithoutValleys>& table = without_valleys_to(target);
  return random_neighbour(at, [&](Router next, std::uint16_t /*link*/) {
    const bool down = leads_down(at, next);
    return (down || !came_down) && table[next].links[down] + 1 == table[at].links[came_down];
  });
}

const std::vector<TableRouting::Shortest>& TableRouting::shortest_to(Router target) {
  std::vector<Shortest>& table = shortest_[target];
  if (!table.empty()) return table;
  table.resize(adjacency_.routers());
  table[target].links = 0;
  if (!link_costs_.empty()) {
    find_fastest_paths(target);
    return table;
  }
  topology::breadth_first_search(adjacency_.routers(), target, [&](Router near, auto visit) {
    for (const Router far : adjacency_.of(near)) {
      if (visit(far)) extend_path(table, far, near);
    }
  });
  return table;
}

inline void TableRouting::extend_path(std::vector<Shortest>& table, Router far, Router near) const {
  Shortest& entry = table[far];
  entry.links = static_cast<std::uint16_t>(table[near].links + 1);
  const bool down = leads_down(far, near);
  const std::uint8_t later = table[near].valleys[down];
  const auto with_valley_here = static_cast<std::uint8_t>(std::min(later + 1U, max_vcs));
  entry.valleys = {std::max(entry.valleys[0], later),
                   std::max(entry.valleys[1], down ? later : with_valley_here)};
}

// Dijkstra's algorithm, backwards from the target.
void TableRouting::find_fastest_paths(Router target) {
  std::vector<Shortest>& table = shortest_[target];
  std::vector<std::uint64_t>& costs = path_costs_[target];
  costs.assign(adjacency_.routers(), ~std::uint64_t{0});
  using Reached = std::pair<std::uint64_t, Router>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier;
  for (frontier.emplace(costs[target] = 0, target); !frontier.empty();) {
    const auto [cost, near] = frontier.top();
    frontier.pop();
    for (std::uint32_t link = 0; link < adjacency_.degree(near) && cost == costs[near]; ++link) {
      const Router far = adjacency_.of(near)[link];
      const std::uint64_t through = cost + link_costs_[near][link][1];
      if (through < costs[far]) {
        table[far] = {};
        frontier.emplace(costs[far] = through, far);
      }
      if (through == costs[far]) extend_path(table, far, near);
    }
  }
}

const std::vector<TableRouting::WithoutValleys>& TableRouting::without_valleys_to(Router target) {
  std::vector<WithoutValleys>& table = without_valleys_[target];
  if (!table.empty()) return table;
  table.resize(adjacency_.routers());
  table[target].links = {0, 0};
  const auto relax = [&](Router router, bool down) {
    std::uint16_t& links = table[router].links[down];
    for (const Router next : adjacency_.of(router)) {
      if (leads_down(router, next) == down && table[next].links[down] < links)
        links = static_cast<std::uint16_t>(table[next].links[down] + 1);
    }
  };
  for (std::size_t rank = ranked_.size(); rank-- > 0;) relax(ranked_[rank], true);
  for (const Router router : ranked_) {
    table[router].links[0] = table[router].links[1];
    relax(router, false);
  }
  return table;
}

}  // namespace lightloom::fabrics

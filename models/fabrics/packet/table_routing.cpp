#include "lightloom/models/fabrics/packet/table_routing.hpp"

#include "lightloom/models/topology/breadth_first_search.hpp"

namespace lightloom::fabrics {

using topology::Router;

TableRouting::TableRouting(const topology::Topology& topology, std::uint32_t vcs, std::uint32_t layers,
                           core::Random random)
    : adjacency_(topology),
      vcs_(vcs),
      layers_(layers),
      random_(random),
      ranked_(topology::breadth_first_search(adjacency_, topology.processor_routers().at(0)).order),
      rank_(topology.routers(), topology::unreachable),
      shortest_(topology.routers()),
      without_valleys_(topology.routers()) {
  for (std::uint32_t rank = 0; rank < ranked_.size(); ++rank) rank_[ranked_[rank]] = rank;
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

template <class Predicate>
std::uint16_t TableRouting::random_neighbour(Router at, Predicate is_candidate) {
  choices_.clear();
  std::uint16_t index = 0;
  for (const Router next : adjacency_.of(at)) {
    if (is_candidate(next)) choices_.push_back(index);
    ++index;
  }
  return choices_.size() == 1 ? choices_.front() : choices_[random_.below(choices_.size())];
}

std::uint16_t TableRouting::shortest_step(Router at, Router target) {
  const std::vector<Shortest>& table = shortest_to(target);
  return random_neighbour(at, [&](Router next) { return table[next].links < table[at].links; });
}

std::uint16_t TableRouting::step_without_valleys(Router at, Router target, bool came_down) {
  const std::vector<WithoutValleys>& table = without_valleys_to(target);
  return random_neighbour(at, [&](Router next) {
    const bool down = leads_down(at, next);
    return (down || !came_down) && table[next].links[down] + 1 == table[at].links[came_down];
  });
}

const std::vector<TableRouting::Shortest>& TableRouting::shortest_to(Router target) {
  std::vector<Shortest>& table = shortest_[target];
  if (!table.empty()) return table;
  table.resize(adjacency_.routers());
  table[target].links = 0;
  topology::breadth_first_search(adjacency_.routers(), target, [&](Router near, auto visit) {
    for (const Router far : adjacency_.of(near)) {
      if (!visit(far)) continue;
      Shortest& entry = table[far];
      entry.links = static_cast<std::uint16_t>(table[near].links + 1);
      const bool down = leads_down(far, near);
      const std::uint8_t later = table[near].valleys[down];
      const auto with_valley_here = static_cast<std::uint8_t>(std::min(later + 1U, max_vcs));
      entry.valleys = {std::max(entry.valleys[0], later),
                       std::max(entry.valleys[1], down ? later : with_valley_here)};
    }
  });
  return table;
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

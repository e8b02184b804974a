#include "lightloom/models/planning/torus/torus_bundles.hpp"

#include <functional>
#include <queue>
#include <utility>

namespace lightloom::planning {
namespace {

TorusBundle torus_group_of(TorusShape shape, NodeId first) {
  const std::vector<std::uint32_t> pattern = shape.pattern_of(first);
  std::vector<std::uint8_t> steps;
  for (std::uint32_t dim = 0; dim < shape.dims; ++dim) {
    steps.insert(steps.end(), pattern[dim], static_cast<std::uint8_t>(dim));
  }
  TorusBundle group{static_cast<std::uint32_t>(steps.size() / shape.side)};
  for (NodeId offset = first; group.routes.empty() || offset != first; offset = shape.rotated(offset)) {
    group.routes.push_back({.offset = offset, .steps = steps});
    for (std::uint8_t& step : steps) step = static_cast<std::uint8_t>((step + 1U) % shape.dims);
  }
  return group;
}

}  // namespace

void TorusLayout::add(const TorusBundle& bundle, Slot round) {
  for (const TorusRoute& route : bundle.routes) routes.emplace_back(route).slot = round;
}

std::vector<TorusBundle> torus_rotation_groups(TorusShape shape, std::uint32_t frames) {
  std::vector<TorusBundle> groups;
  std::vector<bool> grouped(shape.processors());
  for (NodeId offset = 1; offset < grouped.size(); ++offset) {
    if (grouped[offset]) continue;
    const TorusBundle group = torus_group_of(shape, offset);
    for (const TorusRoute& route : group.routes) grouped[route.offset] = true;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      for (TorusRoute& route : groups.emplace_back(group).routes) route.frame = frame;
    }
  }
  std::ranges::stable_sort(groups, std::greater(), &TorusBundle::laps);
  return groups;
}

std::vector<std::optional<Slot>> assign_rounds(const std::vector<TorusBundle>& bundles, TorusRounds rounds) {
  struct Tail {
    Slot free_rounds;
    Slot round;
    bool operator<(const Tail& other) const {
      return free_rounds != other.free_rounds ? free_rounds < other.free_rounds : round > other.round;
    }
  };
  std::priority_queue<Tail> tails;
  for (std::uint32_t lane = 0; lane < rounds.lanes(); ++lane) tails.push({rounds.length_of(lane), lane});

  std::vector<std::optional<Slot>> first_rounds(bundles.size());
  for (std::size_t index = 0; index < bundles.size(); ++index) {
    const Tail tail = tails.top();
    const std::uint32_t laps = bundles[index].laps;
    if (tail.free_rounds < laps) continue;
    first_rounds[index] = tail.round;
    tails.pop();
    tails.push({tail.free_rounds - laps, rounds.after(tail.round, laps)});
  }
  return first_rounds;
}

TorusLayout lay_out_bundles(const std::vector<TorusBundle>& bundles, TorusRounds minimum) {
  Slot laps = 0;
  for (const TorusBundle& bundle : bundles) laps += bundle.laps;
  TorusLayout layout{minimum};
  for (layout.rounds.count = std::max(minimum.count, laps);; ++layout.rounds.count) {
    const std::vector<std::optional<Slot>> first_rounds = assign_rounds(bundles, layout.rounds);
    if (!std::ranges::all_of(first_rounds, &std::optional<Slot>::has_value)) continue;
    for (std::size_t index = 0; index < bundles.size(); ++index)
      layout.add(bundles[index], *first_rounds[index]);
    return layout;
  }
}

}  // namespace lightloom::planning

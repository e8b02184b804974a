#include "lightloom/models/planning/torus/torus_packing.hpp"

#include <utility>

#include "lightloom/models/planning/torus/torus_search.hpp"
#include "lightloom/models/planning/torus/torus_steps.hpp"

namespace lightloom::planning {
namespace {

/// A complete rotation group loads every dimension equally, so groups of equal length can share their rounds
/// provided that they have no more routes than there are dimensions.
std::vector<TorusBundle> merge_torus_groups(TorusShape shape, std::vector<TorusBundle> groups) {
  const auto longer_or_wider = [](const TorusBundle& left, const TorusBundle& right) {
    return std::pair(left.laps, left.routes.size()) > std::pair(right.laps, right.routes.size());
  };
  std::ranges::stable_sort(groups, longer_or_wider);

  std::vector<TorusBundle> bundles;
  std::vector<std::size_t> unfilled;
  for (TorusBundle& group : groups) {
    const auto host = std::ranges::find_if(unfilled, [&](std::size_t index) {
      return bundles[index].laps == group.laps &&
             bundles[index].routes.size() + group.routes.size() <= shape.dims;
    });
    if (host == unfilled.end()) {
      if (group.routes.size() < shape.dims) unfilled.push_back(bundles.size());
      bundles.push_back(std::move(group));
      continue;
    }
    std::vector<TorusRoute>& routes = bundles[*host].routes;
    routes.insert(routes.end(), group.routes.begin(), group.routes.end());
    if (routes.size() == shape.dims) unfilled.erase(host);

    std::vector<TorusShare> patterns;
    patterns.reserve(routes.size());
    for (const TorusRoute& route : routes) patterns.push_back(shape.pattern_of(route.offset));
    auto steps = order_torus_steps(std::move(patterns), shape.dims, group.laps * shape.side);
    for (std::size_t index = 0; index < routes.size(); ++index) routes[index].steps = std::move(steps[index]);
  }
  std::ranges::stable_sort(bundles, longer_or_wider);
  return bundles;
}

/// Full bundles keep their rounds, except for `reopened` of them spread evenly over the list. The local
/// search gets all other routes and rounds, whose number does not grow with the network.
std::optional<TorusLayout> repack_bundles(TorusShape shape, const std::vector<TorusBundle>& bundles,
                                          TorusRounds rounds, std::uint32_t reopened) {
  const std::vector<std::optional<Slot>> first_rounds = assign_rounds(bundles, rounds);
  std::vector<bool> stays(bundles.size(), true);
  for (std::size_t count = 0; count < reopened; ++count)
    stays[bundles.size() - 1 - count * bundles.size() / reopened] = false;

  TorusLayout loose{rounds};
  std::vector<bool> taken(rounds.count);
  for (std::size_t index = 0; index < bundles.size(); ++index) {
    const TorusBundle& bundle = bundles[index];
    stays[index] = stays[index] && first_rounds[index] && bundle.routes.size() == shape.dims;
    if (stays[index]) {
      for (std::uint32_t lap = 0; lap < bundle.laps; ++lap)
        taken[rounds.after(*first_rounds[index], lap)] = true;
    } else {
      loose.add(bundle, first_rounds[index].value_or(rounds.count));
    }
  }
  std::vector<Slot> open;
  for (Slot round = 0; round < rounds.count; ++round) {
    if (!taken[round]) open.push_back(round);
  }

  auto found = search_torus_rounds(shape, rounds, open, std::move(loose.routes), reopened);
  if (!found) return std::nullopt;
  TorusLayout layout{rounds, std::move(*found)};
  for (std::size_t index = 0; index < bundles.size(); ++index) {
    if (stays[index]) layout.add(bundles[index], *first_rounds[index]);
  }
  return layout;
}

}  // namespace

TorusLayout pack_bundles(TorusShape shape, const std::vector<TorusBundle>& groups, TorusRounds minimum) {
  constexpr std::uint32_t tries_per_count = 8;
  // A round count may fail although a lower count fits, because the lanes' lengths differ.
  constexpr Slot max_failed_counts = 3;

  const std::vector<TorusBundle> bundles = merge_torus_groups(shape, groups);
  TorusLayout best = lay_out_bundles(bundles, minimum);
  TorusRounds rounds = best.rounds;
  while (rounds.count > minimum.count && best.rounds.count - rounds.count < max_failed_counts) {
    --rounds.count;
    for (std::uint32_t reopened = 0; reopened < tries_per_count; ++reopened) {
      if (std::optional<TorusLayout> shorter = repack_bundles(shape, bundles, rounds, reopened)) {
        best = std::move(*shorter);
        break;
      }
    }
  }
  return best;
}

}  // namespace lightloom::planning

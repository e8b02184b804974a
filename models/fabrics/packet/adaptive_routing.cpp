#include "lightloom/models/fabrics/packet/adaptive_routing.hpp"

#include <bit>
#include <utility>

#include "lightloom/models/topology/generators.hpp"

namespace lightloom::fabrics {

AdaptiveRouting::AdaptiveRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random)
    : adjacency_(topology),
      vcs_(static_cast<std::uint8_t>(vcs)),
      escape_vcs_(static_cast<std::uint8_t>(min_vcs(topology) - 1)),
      random_(random) {
  topology::Topology unweighted = topology;
  unweighted.link_properties.clear();
  hops_ = make_routing(unweighted, tables_of(topology), max_vcs, random);
  if (escape_vcs_ > 0) escape_ = make_routing(unweighted, RoutingMethod::usual, escape_vcs_, random);
}

std::uint32_t AdaptiveRouting::min_vcs(const topology::Topology& topology) {
  return has_tree_paths(topology) ? 1 : fabrics::min_vcs(topology) + 1;
}

RoutingMethod AdaptiveRouting::tables_of(const topology::Topology& topology) {
  return grid_sides(topology).empty() ? RoutingMethod::shortest : RoutingMethod::usual;
}

devices::Turn AdaptiveRouting::route(const RouteRequest& request) {
  auto state = std::bit_cast<State>(request.state());
  if (state.router != request.at + 1)
    state = {request.at + 1, state.escape_state_out, 0, false, state.is_confined || state.leaves_on_detour};
  std::optional<std::uint16_t> hop = state.is_confined ? std::nullopt : best_minimal_hop(request, true);
  if (!hop && !escape_) hop = best_minimal_hop(request, false);

  devices::Turn turn{hop.value_or(0), escape_vcs_, static_cast<std::uint8_t>(vcs_ - escape_vcs_)};
  state.escape_state_out = hop ? 0 : state.escape_state_in;
  if (!hop) turn = escape_->turn(request.at, request.target, state.escape_state_out);
  state.leaves_on_detour = !hop && distance(adjacency_.of(request.at)[turn.port], request.target) >=
                                       distance(request.at, request.target);
  request.state() = std::bit_cast<std::uint64_t>(state);
  turn.is_provisional = !state.is_confined;
  return turn;
}

std::optional<std::uint16_t> AdaptiveRouting::best_minimal_hop(const RouteRequest& request, bool needs_room) {
  const auto has_room = [&](std::uint16_t neighbour) {
    for (std::uint32_t vc = escape_vcs_; vc < vcs_; ++vc) {
      if (request.credits(neighbour, vc) >= request.flits.count) return true;
    }
    return false;
  };
  const std::span<const topology::Router> neighbours = adjacency_.of(request.at);
  const std::uint32_t remaining = distance(request.at, request.target);
  std::optional<std::uint16_t> best;
  std::pair<std::uint32_t, std::uint32_t> best_load;
  std::uint32_t ties = 0;
  for (std::size_t index = 0; index < neighbours.size(); ++index) {
    const auto neighbour = static_cast<std::uint16_t>(index);
    if (distance(neighbours[index], request.target) >= remaining || (needs_room && !has_room(neighbour)))
      continue;
    const std::pair load(request.busy_cycles(neighbour), request.outstanding_flits(neighbour));
    if (best && load > best_load) continue;
    ties = best && load == best_load ? ties + 1 : 1;
    if (ties == 1 || random_.below(ties) == 0) best = neighbour;
    best_load = load;
  }
  return best;
}

}  // namespace lightloom::fabrics

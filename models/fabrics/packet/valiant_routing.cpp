#include "lightloom/models/fabrics/packet/valiant_routing.hpp"

#include <algorithm>

#include "lightloom/models/fabrics/packet/dragonfly_routing.hpp"

namespace lightloom::fabrics {

ValiantRouting::ValiantRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random)
    : random_(random) {
  const auto own_stream = [this] { return core::Random(random_.below(std::uint64_t{1} << 32), "phase"); };
  if (topology.family == topology::Family::dragonfly) {
    // The first phase ends with its global link, so each hop can use one channel more than the last of its
    // kind.
    dragonfly_ = {topology.parameters[0], topology.parameters[1], topology.parameters[2]};
    first_ = std::make_unique<DragonflyRouting>(topology, vcs - 1);
    second_ = std::make_unique<DragonflyRouting>(topology, vcs);
    return;
  }
  first_phase_vcs_ = static_cast<std::uint8_t>(vcs / 2);
  first_ = make_routing(topology, RoutingMethod::usual, first_phase_vcs_, own_stream());
  second_ = make_routing(topology, RoutingMethod::usual, vcs - first_phase_vcs_, own_stream());
  components_ = components_of(topology);
  for (topology::Router router = 0; router < topology.routers(); ++router) {
    if (topology.processors[router] > 0) candidates_[components_[router]].push_back(router);
  }
}

std::uint32_t ValiantRouting::min_vcs(const topology::Topology& topology) {
  const std::uint32_t per_phase = fabrics::min_vcs(topology);
  return topology.family == topology::Family::dragonfly ? per_phase + 1 : 2 * per_phase;
}

topology::Router ValiantRouting::draw_intermediate(topology::Router at, topology::Router target) {
  if (!dragonfly_) {
    const std::vector<topology::Router>& candidates = candidates_.at(components_[at]);
    return candidates[random_.below(candidates.size())];
  }
  const std::uint32_t home = dragonfly_->group_of(at);
  const std::uint32_t goal = dragonfly_->group_of(target);
  if (home == goal || dragonfly_->groups() == 2) return at;
  auto group = static_cast<std::uint32_t>(random_.below(dragonfly_->groups() - 2));
  if (group >= std::min(home, goal)) ++group;
  if (group >= std::max(home, goal)) ++group;
  return dragonfly_->gateway(group, home);
}

void ValiantRouting::update_phase(const RouteRequest& request) {
  if (request.state() == undecided)
    request.state() = first_phase + draw_intermediate(request.at, request.target);
  if (request.state() != first_phase + request.at) return;
  request.state() = second_phase;
  request.flits.route_state = 0;
}

bool ValiantRouting::ejects(const RouteRequest& request) {
  update_phase(request);
  return request.state() == second_phase;
}

devices::Turn ValiantRouting::route(const RouteRequest& request) {
  update_phase(request);
  if (request.state() == second_phase)
    return second_phase_turn(request.at, request.target, request.flits.route_state);
  return first_phase_turn(request.at, static_cast<topology::Router>(request.state() - first_phase),
                          request.flits.route_state);
}

// A range that starts at the phase's lowest channel also takes in the first phase's channels.
devices::Turn ValiantRouting::second_phase_turn(topology::Router at, topology::Router target,
                                                std::uint8_t& state) {
  devices::Turn turn = second_->turn(at, target, state);
  std::uint8_t& moved = turn.first_vc == 0 ? turn.vcs : turn.first_vc;
  moved = static_cast<std::uint8_t>(moved + first_phase_vcs_);
  return turn;
}

devices::Turn UgalRouting::route(const RouteRequest& request) {
  if (request.state() != undecided) return ValiantRouting::route(request);
  const topology::Router at = request.at;
  const topology::Router intermediate = draw_intermediate(at, request.target);
  request.state() = second_phase;
  const devices::Turn minimal = second_phase_turn(at, request.target, request.flits.route_state);
  if (intermediate == at || intermediate == request.target) return minimal;

  std::uint8_t detour_state = 0;
  const devices::Turn detour = first_phase_turn(at, intermediate, detour_state);
  const auto delay = [&request](devices::Turn turn, std::uint64_t links) {
    return links * (request.queued_flits(turn.port) + request.outstanding_flits(turn.port));
  };
  // Without this bias, chance differences between short queues would send uniform traffic the long way.
  constexpr std::uint64_t threshold_packets = 2;
  if (delay(minimal, distance(at, request.target)) <=
      delay(detour, distance(at, intermediate) + distance(intermediate, request.target)) +
          threshold_packets * request.flits.count)
    return minimal;
  request.state() = first_phase + intermediate;
  request.flits.route_state = detour_state;
  return detour;
}

}  // namespace lightloom::fabrics

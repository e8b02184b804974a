#include "lightloom/models/fabrics/packet/routing.hpp"

#include <fmt/core.h>

#include "lightloom/models/fabrics/packet/adaptive_routing.hpp"
#include "lightloom/models/fabrics/packet/dragonfly_routing.hpp"
#include "lightloom/models/fabrics/packet/grid_routing.hpp"
#include "lightloom/models/fabrics/packet/port_map.hpp"
#include "lightloom/models/fabrics/packet/table_routing.hpp"
#include "lightloom/models/fabrics/packet/valiant_routing.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {
namespace {

enum class Scheme : std::uint8_t { grid, dragonfly, tree, shortest, up_down };

Scheme scheme_of(const topology::Topology& topology, RoutingMethod method) {
  using enum topology::Family;
  if (method == RoutingMethod::up_down) return Scheme::up_down;
  if (method == RoutingMethod::shortest || topology.family == custom) return Scheme::shortest;
  if (has_tree_paths(topology)) return Scheme::tree;
  return topology.family == dragonfly ? Scheme::dragonfly : Scheme::grid;
}

bool needs_two_classes(const topology::Topology& topology, Scheme scheme) {
  if (scheme == Scheme::dragonfly) return topology.parameters[1] > 1;
  return scheme == Scheme::grid && topology.family == topology::Family::torus &&
         std::ranges::max(topology.parameters) >= GridRouting::shortest_ring_with_classes;
}

RoutingAlgorithm algorithm_of(RoutingMethod method, const char* name, const char* help) {
  using topology::Topology;
  return {name,
          help,
          [method](const Topology& graph, std::uint32_t vcs, core::Random random) {
            return make_routing(graph, method, vcs, random);
          },
          [method](const Topology& graph, std::uint32_t vcs) { require_routable(graph, method, vcs); },
          [method](const Topology& graph) { return std::string(routing_name(graph, method)); },
          true};
}

template <class Algorithm>
RoutingAlgorithm algorithm_of(const char* name, const char* help) {
  const auto check = [name](const topology::Topology& graph, std::uint32_t vcs) {
    require_routable(graph, Algorithm::tables_of(graph), max_vcs);
    if (vcs >= Algorithm::min_vcs(graph) && vcs <= max_vcs) return;
    throw BadInput(fmt::format("{} routing on {} needs {} to {} virtual channels to be free of deadlock",
                               name, graph.name, Algorithm::min_vcs(graph), max_vcs));
  };
  const auto make = [check](const topology::Topology& graph, std::uint32_t vcs, core::Random random) {
    check(graph, vcs);
    return std::make_unique<Algorithm>(graph, vcs, random);
  };
  return {name, help, make, check, {}, true};
}

}  // namespace

std::uint32_t RouteRequest::credits(std::uint16_t neighbour, std::uint32_t vc) const {
  return router_.credits(ports_.towards(at, neighbour), vc);
}
std::uint32_t RouteRequest::queued_flits(std::uint16_t neighbour) const {
  return router_.queued_flits(ports_.towards(at, neighbour));
}

std::uint32_t RouteRequest::outstanding_flits(std::uint16_t neighbour) const {
  return router_.outstanding_flits(ports_.towards(at, neighbour));
}

std::uint32_t RouteRequest::busy_cycles(std::uint16_t neighbour) const {
  return router_.busy_cycles(ports_.towards(at, neighbour));
}

devices::Turn Routing::turn(topology::Router /*at*/, topology::Router /*target*/, std::uint8_t& /*state*/) {
  throw std::logic_error("a Routing must override route or turn");
}

std::vector<RoutingAlgorithm> built_in_routing_algorithms() {
  return {
      algorithm_of(RoutingMethod::usual, "auto",
                   "Dimension-order on grids, minimal on fat trees and dragonflies, shortest elsewhere"),
      algorithm_of(RoutingMethod::shortest, "shortest",
                   "Shortest paths on any graph, in layers of virtual channels"),
      algorithm_of(RoutingMethod::up_down, "up-down",
                   "Up*/down* on any graph, with as few as one virtual channel"),
      algorithm_of<ValiantRouting>("valiant", "Through a random router, or a random group of a dragonfly"),
      algorithm_of<UgalRouting>("ugal", "Minimal or Valiant, chosen by the queues at the first router"),
      algorithm_of<AdaptiveRouting>("adaptive", "The least congested minimal hop, with escape channels")};
}

bool has_tree_paths(const topology::Topology& topology) {
  using enum topology::Family;
  return std::ranges::count(std::array{fat_tree, dragonfly_plus, leaf_spine, crossbar}, topology.family) > 0;
}

std::uint32_t min_vcs(const topology::Topology& topology) {
  return needs_two_classes(topology, scheme_of(topology, RoutingMethod::usual)) ? 2 : 1;
}

std::string_view routing_name(const topology::Topology& topology, RoutingMethod method) {
  const Scheme scheme = scheme_of(topology, method);
  if (scheme == Scheme::grid) return "dimension-order";
  if (scheme == Scheme::shortest) return "shortest";
  return scheme == Scheme::up_down ? "up-down" : "minimal";
}

void require_routable(const topology::Topology& topology, RoutingMethod method, std::uint32_t vcs) {
  const Scheme scheme = scheme_of(topology, method);
  const std::string what = fmt::format("{} routing on {}", routing_name(topology, method), topology.name);
  if (vcs == 0 || vcs > max_vcs)
    throw BadInput(fmt::format("{} takes 1 to {} virtual channels", what, max_vcs));
  if (vcs == 1 && needs_two_classes(topology, scheme)) {
    throw BadInput(
        fmt::format("{} needs 2 virtual channels to be free of deadlock; up-down routing needs only 1 "
                    "(fabric.routing=up-down)",
                    what));
  }
  if (scheme != Scheme::grid && scheme != Scheme::dragonfly &&
      topology.routers() > TableRouting::max_routers) {
    throw BadInput(fmt::format("{} needs tables for {} routers, and the limit is {}", what,
                               topology.routers(), TableRouting::max_routers));
  }
}

std::unique_ptr<Routing> make_routing(const topology::Topology& topology, RoutingMethod method,
                                      std::uint32_t vcs, core::Random random) {
  require_routable(topology, method, vcs);
  const Scheme scheme = scheme_of(topology, method);
  if (scheme == Scheme::grid) return std::make_unique<GridRouting>(topology, vcs, random);
  if (scheme == Scheme::dragonfly) return std::make_unique<DragonflyRouting>(topology, vcs);
  const std::uint32_t layers = scheme == Scheme::tree ? 0 : scheme == Scheme::up_down ? 1 : vcs;
  return std::make_unique<TableRouting>(topology, vcs, layers, random);
}

std::uint16_t neighbour_index(const topology::Adjacency& adjacency, topology::Router router,
                              topology::Router neighbour) {
  const std::span<const topology::Router> neighbours = adjacency.of(router);
  const auto found = std::ranges::lower_bound(neighbours, neighbour);
  if (found == neighbours.end() || *found != neighbour) return PortMap::no_port;
  return static_cast<std::uint16_t>(found - neighbours.begin());
}

}  // namespace lightloom::fabrics

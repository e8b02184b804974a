#include "lightloom/models/fabrics/packet/routing.hpp"

#include <fmt/core.h>

#include "lightloom/models/fabrics/packet/dragonfly_routing.hpp"
#include "lightloom/models/fabrics/packet/grid_routing.hpp"
#include "lightloom/models/fabrics/packet/table_routing.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {
namespace {

enum class Scheme : std::uint8_t { grid, dragonfly, tree, shortest, up_down };

Scheme scheme_of(const topology::Topology& topology, RoutingMethod method) {
  using enum topology::Family;
  if (method == RoutingMethod::up_down) return Scheme::up_down;
  if (method == RoutingMethod::shortest || topology.family == custom) return Scheme::shortest;
  if (topology.family == fat_tree || topology.family == dragonfly_plus) return Scheme::tree;
  return topology.family == dragonfly ? Scheme::dragonfly : Scheme::grid;
}

bool needs_two_classes(const topology::Topology& topology, Scheme scheme) {
  if (scheme == Scheme::dragonfly) return topology.parameters[1] > 1;
  return scheme == Scheme::grid && topology.family == topology::Family::torus &&
         std::ranges::max(topology.parameters) >= GridRouting::shortest_ring_with_classes;
}

}  // namespace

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
    throw BadInput(fmt::format(
        "{} needs 2 virtual channels to be free of deadlock; up-down routing needs only 1", what));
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
  return static_cast<std::uint16_t>(std::ranges::lower_bound(neighbours, neighbour) - neighbours.begin());
}

}  // namespace lightloom::fabrics

#pragma once

#include <memory>
#include <string_view>

#include "lightloom/models/core/random.hpp"
#include "lightloom/models/devices/packet_router.hpp"
#include "lightloom/models/topology/topology.hpp"

namespace lightloom::fabrics {

enum class RoutingMethod : std::uint8_t {
  usual,  ///< The family's own, and `shortest` on any other graph.
  shortest,
  up_down,
};

/// Routes between the routers of one topology, free of deadlock.
class Routing {
 public:
  virtual ~Routing() = default;

  /// The next step to a router other than `at`. The turn's port is an index among the neighbours of `at`, in
  /// ascending order. `state` travels with the packet, and is 0 at its first router.
  virtual devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state) = 0;
  /// In links, on the shortest route that it may take.
  virtual std::uint32_t distance(topology::Router from, topology::Router to) = 0;
};

inline constexpr std::uint32_t max_vcs = 64;

std::string_view routing_name(const topology::Topology& topology, RoutingMethod method);
/// Throws BadInput unless the method can route the topology with this many virtual channels.
void require_routable(const topology::Topology& topology, RoutingMethod method, std::uint32_t vcs);
/// `random` picks among equally good steps.
std::unique_ptr<Routing> make_routing(const topology::Topology& topology, RoutingMethod method,
                                      std::uint32_t vcs, core::Random random);

/// Where `neighbour` stands among the neighbours of `router`.
std::uint16_t neighbour_index(const topology::Adjacency& adjacency, topology::Router router,
                              topology::Router neighbour);

}  // namespace lightloom::fabrics

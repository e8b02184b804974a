#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "lightloom/models/core/random.hpp"
#include "lightloom/models/devices/packet_router.hpp"
#include "lightloom/models/fabrics/packet/routing_algorithm.hpp"
#include "lightloom/models/topology/topology.hpp"

namespace lightloom::fabrics {

class PortMap;

/// A packet that needs its next hop, with the state of its current router. A `neighbour` is an index into the
/// router's neighbours, in ascending order of router number. Each parallel link has its own index.
class RouteRequest {
 public:
  RouteRequest(topology::Router at_router, topology::Router target_router, devices::Flits& routed,
               const devices::PacketRouterCore& router, const PortMap& ports)
      : at(at_router), target(target_router), flits(routed), router_(router), ports_(ports) {}

  const topology::Router at;
  const topology::Router target;
  devices::Flits& flits;

  /// Per-packet state for the algorithm's use. It is 0 at the packet's first router, and again after the
  /// routing has changed.
  std::uint64_t& state() const { return flits.packet->fabric_state; }
  /// The free flits in one of a neighbour's input buffers, by this router's credits. It is 0 for a buffer
  /// that does not exist.
  std::uint32_t credits(std::uint16_t neighbour, std::uint32_t vc) const;
  /// The flits that wait in this router and are already routed to a neighbour.
  std::uint32_t queued_flits(std::uint16_t neighbour) const;
  /// The flits sent to a neighbour whose credits have not yet come back.
  std::uint32_t outstanding_flits(std::uint16_t neighbour) const;
  /// The cycles until the link to a neighbour is free.
  std::uint32_t busy_cycles(std::uint16_t neighbour) const;

 private:
  const devices::PacketRouterCore& router_;
  const PortMap& ports_;
};

/// Routes between the routers of one topology, free of deadlock. Override `route`, or else `turn`.
class Routing {
 public:
  virtual ~Routing() = default;

  /// The next hop: a neighbour's index as the turn's port, and the virtual channels that the packet may take
  /// there.
  virtual devices::Turn route(const RouteRequest& request) {
    return turn(request.at, request.target, request.flits.route_state);
  }
  /// The simpler form of `route`, for an oblivious algorithm. `state` travels with the packet and starts at
  /// 0.
  virtual devices::Turn turn(topology::Router at, topology::Router target, std::uint8_t& state);
  /// The number of links on the shortest route that the algorithm may take. It sets the acknowledgement
  /// delay.
  virtual std::uint32_t distance(topology::Router from, topology::Router to) = 0;

  /// The summed latency in cycles of that route's links, for an algorithm that weighs them.
  virtual std::optional<std::uint64_t> link_cycles(topology::Router /*from*/, topology::Router /*to*/) {
    return std::nullopt;
  }

  /// Called at the packet's target. If it returns false, the packet is routed onwards.
  virtual bool ejects(const RouteRequest& /*request*/) { return true; }
};

inline constexpr std::uint32_t max_vcs = 64;

/// The built-in minimal, oblivious algorithms, in the order of `built_in_routing_algorithms`.
enum class RoutingMethod : std::uint8_t {
  usual,  ///< The topology family's own algorithm, or `shortest` on any other graph.
  shortest,
  up_down,
};

std::string_view routing_name(const topology::Topology& topology, RoutingMethod method);
/// The virtual channels that the topology's usual routing needs.
std::uint32_t min_vcs(const topology::Topology& topology);

/// Whether every shortest path goes up a tree and then down, so that they cannot deadlock.
bool has_tree_paths(const topology::Topology& topology);

/// Throws BadInput unless the method can route the topology with this many virtual channels.
void require_routable(const topology::Topology& topology, RoutingMethod method, std::uint32_t vcs);
/// `random` picks among equally good hops.
std::unique_ptr<Routing> make_routing(const topology::Topology& topology, RoutingMethod method,
                                      std::uint32_t vcs, core::Random random);

/// The index of `neighbour` among the neighbours of `router`. For any other router it is an invalid index,
/// and a packet routed there is reported as a misdelivery.
std::uint16_t neighbour_index(const topology::Adjacency& adjacency, topology::Router router,
                              topology::Router neighbour);

}  // namespace lightloom::fabrics

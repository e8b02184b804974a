#pragma once

#include <optional>
#include <vector>

#include "lightloom/models/devices/packet_router.hpp"
#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/planning/switches/switch_plan.hpp"

namespace lightloom::fabrics {

struct TopologyChange {
  core::Time time = 0;
  std::uint32_t topology = 0;  ///< An index into PacketConfig::topologies.
};

/// A network of packet routers. The defaults are the router that was compared with BookSim.
struct PacketConfig {
  /// The network starts in the first topology.
  std::vector<topology::Topology> topologies;
  RoutingMethod routing = RoutingMethod::usual;

  devices::LinkFormat link;
  std::uint32_t packet_flits = 4;  ///< The maximum packet length, which must fit in one buffer.
  std::uint32_t router_cycles = 3;
  std::uint32_t link_cycles = 1;  ///< Between routers. A node's own two links take one cycle.
  std::uint32_t credit_cycles = 1;
  double ber = 0;  ///< The bit-error rate of each span between routers and crosspoints.

  /// The plan, the changes and the crosspoint times apply only with two or more topologies. The plan has one
  /// setting per topology, in the same order.
  planning::SwitchPlan plan;
  std::vector<TopologyChange> changes;  ///< In order of time.
  core::Time crosspoint_latency = 2'000;
  core::Time crosspoint_reconfiguration = 1'000'000;

  devices::Arbitration arbitration = devices::Arbitration::arrival;
  std::optional<RoutingAlgorithm> routing_algorithm;  ///< Overrides `routing`.

  RoutingAlgorithm algorithm() const {
    return routing_algorithm.value_or(built_in_routing_algorithms().at(static_cast<std::size_t>(routing)));
  }
};

/// Throws BadInput unless every topology can be simulated and all have the same routers and processors.
void require_simulable(std::span<const topology::Topology> topologies);
/// Returns `config`, or throws BadInput if no PacketNetwork can be built from it.
PacketConfig checked(PacketConfig config);

}  // namespace lightloom::fabrics

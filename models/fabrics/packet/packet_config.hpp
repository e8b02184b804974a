#pragma once

#include <optional>
#include <vector>

#include "lightloom/models/devices/crosspoint.hpp"
#include "lightloom/models/devices/packet_router.hpp"
#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/planning/switches/switch_plan.hpp"

namespace lightloom::fabrics {

struct TopologyChange {
  core::Time time = 0;
  std::uint32_t topology = 0;  ///< An index into PacketConfig::topologies.
};

/// What the links between routers are made of. A topology's own lengths and latencies come first.
struct LinkMedia {
  std::optional<optics::Components> optics;  ///< Empty if all links are electrical.
  std::optional<double> length_m;
  std::optional<double> local_length_m;      ///< For the links within a group or a pod.
  std::optional<double> electrical_up_to_m;  ///< Fixed links of at most this length stay electrical.
  std::optional<devices::PassiveSwitching> passive_switches;
};

/// What stops while the topology changes.
enum class ChangePause : std::uint8_t { network, links };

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

  /// Two or more topologies need a plan, which has one setting per topology, in the same order.
  planning::SwitchPlan plan;
  std::vector<TopologyChange> changes;  ///< In order of time.
  core::Time crosspoint_latency = 2'000;
  core::Time crosspoint_reconfiguration = 1'000'000;

  devices::Arbitration arbitration = devices::Arbitration::arrival;
  std::optional<RoutingAlgorithm> routing_algorithm;  ///< Overrides `routing`.

  LinkMedia media;
  ChangePause pause = ChangePause::network;

  bool has_plan() const { return topologies.size() > 1 || !plan.switches.empty(); }

  RoutingAlgorithm algorithm() const {
    return routing_algorithm.value_or(built_in_routing_algorithms().at(static_cast<std::size_t>(routing)));
  }
};

/// Throws BadInput unless every topology can be simulated and all have the same routers and processors.
void require_simulable(std::span<const topology::Topology> topologies);
/// Returns `config`, or throws BadInput if no PacketNetwork can be built from it.
PacketConfig checked(PacketConfig config);

}  // namespace lightloom::fabrics

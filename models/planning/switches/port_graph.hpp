#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lightloom/models/planning/switches/alternating_trails.hpp"
#include "lightloom/models/planning/switches/switch_plan.hpp"

/// The steps that the methods of switch synthesis share.
namespace lightloom::planning::crosspoint {

using Port = std::uint32_t;
/// A bit mask with one bit per topology.
using TopologySet = std::uint64_t;

/// The router ports that are wired to switches, and the connections required between them.
struct PortGraph {
  struct Join {
    Port one = 0;
    Port other = 0;
    TopologySet topologies = 0;
  };

  std::vector<Router> owners;
  std::vector<Join> joins;

  Port add_port(Router owner);
};

/// Numbers the ports along each trail in turn.
PortGraph ports_of(std::span<const Trail> trails);

/// The switch and side that a port is plugged into.
struct Placement {
  std::uint32_t switch_index = 0;
  std::uint32_t side = 0;  ///< 0 is the left.

  Placement opposite() const { return {switch_index, 1 - side}; }
  auto operator<=>(const Placement&) const = default;
};

/// Builds the switches and cables for placed ports. Ports that are not on opposite sides of one switch are
/// joined through a cable, which the topologies share.
SwitchPlan wire(const PortGraph& graph, std::span<const Placement> placements, std::size_t topologies);

/// The links of `topology` that are not in `others`, which must be sorted.
std::vector<Link> links_beyond(const topology::Topology& topology, std::span<const Link> others);

/// Throws BadInput unless there are 2 to 64 topologies on the same routers and the radix is at least 2.
void require_problem(std::span<const topology::Topology> topologies, std::uint32_t radix);

/// A lower bound on the switch count: each router port that is not on a fixed link needs a switch port.
std::uint32_t min_switches(std::span<const topology::Topology> topologies, std::uint32_t radix);

/// Adds the radix, the fixed links and the lower bound. Throws std::logic_error if the plan is invalid.
SwitchPlan completed(SwitchPlan plan, std::span<const topology::Topology> topologies, std::uint32_t radix);

}  // namespace lightloom::planning::crosspoint

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lightloom/models/planning/switches/alternating_trails.hpp"
#include "lightloom/models/planning/switches/switch_plan.hpp"

/// The steps that the methods of switch synthesis share.
namespace lightloom::planning::crosspoint {

using Port = std::uint32_t;
/// A bit a topology.
using TopologySet = std::uint64_t;

/// The routers' ports that lead to switches, and which must be joined to which.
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

/// Where a port is plugged in.
struct Seat {
  std::uint32_t switch_index = 0;
  std::uint32_t side = 0;  ///< 0 is the left.

  Seat opposite() const { return {switch_index, 1 - side}; }
  auto operator<=>(const Seat&) const = default;
};

/// The switches and cables for seated ports. Ports that do not face each other are joined through a cable,
/// which the topologies share.
SwitchPlan wire(const PortGraph& graph, std::span<const Seat> seats, std::size_t topologies);

/// The links of `topology` that are not in `others`, which is in ascending order.
std::vector<Link> links_beyond(const topology::Topology& topology, std::span<const Link> others);

/// Throws BadInput unless these are two or more topologies on the same routers and a radix.
void require_problem(std::span<const topology::Topology> topologies, std::uint32_t radix);

/// Every port that is not on a fixed link needs a seat, so this many switches are needed.
std::uint32_t least_switches(std::span<const topology::Topology> topologies, std::uint32_t radix);

/// Adds the radix, the fixed links and the lower bound, and checks the whole: a fault is std::logic_error.
SwitchPlan completed(SwitchPlan plan, std::span<const topology::Topology> topologies, std::uint32_t radix);

}  // namespace lightloom::planning::crosspoint

#include "lightloom/models/fabrics/packet/packet_config.hpp"

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {
namespace {

void require_size_within_limits(const topology::Topology& topology) {
  // Each limit keeps a model of the default router within a few gigabytes.
  constexpr std::size_t max_routers = 1 << 18;
  constexpr std::size_t max_links = 1 << 22;
  constexpr std::size_t max_ports = 0xffff;
  if (topology.routers() > max_routers || topology.links.size() > max_links) {
    throw BadInput(
        fmt::format("{} has {} routers and {} links, and the limits for a simulation are {} and {}",
                    topology.name, topology.routers(), topology.links.size(), max_routers, max_links));
  }
  const topology::Adjacency adjacency(topology);
  for (topology::Router router = 0; router < topology.routers(); ++router) {
    if (adjacency.degree(router) + topology.processors[router] <= max_ports) continue;
    throw BadInput(fmt::format("router {} of {} has more than the limit of {} ports", topology.label(router),
                               topology.name, max_ports));
  }
}

}  // namespace

void require_simulable(std::span<const topology::Topology> topologies) {
  if (topologies.empty()) throw BadInput("a packet network needs a topology");
  topology::require_same_routers(topologies);
  const topology::Topology& first = topologies.front();
  for (const topology::Topology& other : topologies) {
    require_size_within_limits(other);
    topology::require_connected(other);
    const auto [mine, theirs] = std::ranges::mismatch(first.processors, other.processors);
    if (mine == first.processors.end()) continue;
    throw BadInput(
        fmt::format("router {} has {} processors in {} and {} in {}, and switches do not move processors",
                    mine - first.processors.begin(), *mine, first.name, *theirs, other.name));
  }
}

PacketConfig checked(PacketConfig config) {
  require_simulable(config.topologies);
  if (config.packet_flits == 0 || config.packet_flits > config.link.buffer_flits)
    throw BadInput("a packet needs at least one flit, and must fit one buffer");
  for (const TopologyChange& change : config.changes) {
    if (change.topology >= config.topologies.size())
      throw BadInput(fmt::format("a change names topology {}, which is missing", change.topology));
  }
  if (config.media.passive_switches && !config.media.optics)
    throw BadInput("passive switches need optical links");
  if (!config.has_plan()) return config;
  if (const std::optional<std::string> fault = planning::fault_in(config.plan, config.topologies))
    throw BadInput("the switch plan does not implement the topologies: " + *fault);
  return config;
}

}  // namespace lightloom::fabrics

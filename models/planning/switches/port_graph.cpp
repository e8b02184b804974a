#include "lightloom/models/planning/switches/port_graph.hpp"

#include <iterator>
#include <map>
#include <stdexcept>

#include <fmt/core.h>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/support/bad_input.hpp"
#include "lightloom/models/topology/comparison.hpp"

namespace lightloom::planning::crosspoint {
namespace {

class Wiring {
 public:
  explicit Wiring(std::size_t topologies) : topologies_(topologies) {}

  struct Socket {
    Placement placement;
    std::uint32_t number = 0;
  };

  Socket plug(Placement placement, SwitchPort wire) {
    if (placement.switch_index >= plan_.switches.size())
      plan_.switches.resize(placement.switch_index + 1,
                            {.settings = std::vector<Switch::Setting>(topologies_)});
    Switch& chosen = plan_.switches[placement.switch_index];
    std::vector<SwitchPort>& side = placement.side == 0 ? chosen.left : chosen.right;
    side.push_back(wire);
    for (Switch::Setting& setting : chosen.settings) setting.resize(chosen.left.size());
    return {placement, static_cast<std::uint32_t>(side.size() - 1)};
  }

  void join(Socket one, Socket other, TopologySet topologies) {
    if (one.placement == other.placement.opposite()) return set(one, other, topologies);
    if (other.placement < one.placement) std::swap(one, other);
    std::vector<Cable>& cables = cables_[{one.placement, other.placement}];
    auto cable =
        std::ranges::find_if(cables, [&](const Cable& each) { return (each.busy & topologies) == 0; });
    if (cable == cables.end()) {
      const SwitchPort wire{SwitchPort::Kind::cable, plan_.cables++};
      cable = cables.insert(
          cable, Cable{plug(one.placement.opposite(), wire), plug(other.placement.opposite(), wire)});
    }
    cable->busy |= topologies;
    set(one, cable->near, topologies);
    set(other, cable->far, topologies);
  }

  SwitchPlan finish() { return std::move(plan_); }

 private:
  struct Cable {
    Socket near;
    Socket far;
    TopologySet busy = 0;
  };

  void set(Socket left, Socket right, TopologySet topologies) {
    if (left.placement.side == 1) std::swap(left, right);
    for (std::size_t index = 0; index < topologies_; ++index) {
      if ((topologies >> index & 1) != 0)
        plan_.switches[left.placement.switch_index].settings[index][left.number] = right.number;
    }
  }

  std::size_t topologies_;
  SwitchPlan plan_;
  std::map<std::pair<Placement, Placement>, std::vector<Cable>> cables_;
};

}  // namespace

Port PortGraph::add_port(Router owner) {
  owners.push_back(owner);
  return static_cast<Port>(owners.size() - 1);
}

PortGraph ports_of(std::span<const Trail> trails) {
  PortGraph graph;
  for (const Trail& trail : trails) {
    const auto start = static_cast<Port>(graph.owners.size());
    const auto size = static_cast<Port>(trail.nodes.size());
    for (const Router node : trail.nodes) graph.add_port(node);
    for (Port step = 0; step < (trail.closed ? size : size - 1); ++step)
      graph.joins.push_back(
          {start + step, start + (step + 1) % size, TopologySet{1} << (trail.first + step) % 2});
  }
  return graph;
}

SwitchPlan wire(const PortGraph& graph, std::span<const Placement> placements, std::size_t topologies) {
  Wiring wiring(topologies);
  std::vector<Wiring::Socket> sockets;
  sockets.reserve(placements.size());
  for (Port port = 0; port < placements.size(); ++port)
    sockets.push_back(wiring.plug(placements[port], {SwitchPort::Kind::node, graph.owners[port]}));
  for (const PortGraph::Join& join : graph.joins)
    wiring.join(sockets[join.one], sockets[join.other], join.topologies);
  return wiring.finish();
}

std::vector<Link> links_beyond(const topology::Topology& topology, std::span<const Link> others) {
  std::vector<Link> links;
  std::ranges::set_difference(topology.links, others, std::back_inserter(links));
  return links;
}

void require_problem(std::span<const topology::Topology> topologies, std::uint32_t radix) {
  constexpr std::size_t max_topologies = std::numeric_limits<TopologySet>::digits;
  if (topologies.size() < 2 || topologies.size() > max_topologies) {
    throw BadInput(
        fmt::format("switch synthesis takes 2 to {} topologies, not {}", max_topologies, topologies.size()));
  }
  if (radix < 2) throw BadInput(fmt::format("the radix is {}; it must be at least 2", radix));
  topology::require_same_routers(topologies);
}

std::uint32_t min_switches(std::span<const topology::Topology> topologies, std::uint32_t radix) {
  std::uint64_t ports = 0;
  for (const std::uint32_t degree : topology::highest_degrees(topologies)) ports += degree;
  ports -= 2 * topology::common_links(topologies).size();
  return static_cast<std::uint32_t>(ceil_div(ports, 2 * std::uint64_t{radix}));
}

SwitchPlan completed(SwitchPlan plan, std::span<const topology::Topology> topologies, std::uint32_t radix) {
  plan.radix = radix;
  plan.fixed_links = topology::common_links(topologies);
  plan.lower_bound = min_switches(topologies, radix);
  for (Switch& each : plan.switches) {
    const std::size_t pairs = std::max(each.left.size(), each.right.size());
    each.left.resize(pairs);
    each.right.resize(pairs);
    for (Switch::Setting& setting : each.settings) setting.resize(pairs);
  }
  if (const auto fault = fault_in(plan, topologies))
    throw std::logic_error("the synthesised plan failed its check: " + *fault);
  return plan;
}

}  // namespace lightloom::planning::crosspoint

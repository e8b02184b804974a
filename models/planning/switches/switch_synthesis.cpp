#include <iterator>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/planning/switches/port_clusters.hpp"
#include "lightloom/models/planning/switches/port_sharing.hpp"
#include "lightloom/models/planning/switches/trail_packing.hpp"
#include "lightloom/models/support/bad_input.hpp"
#include "lightloom/models/topology/comparison.hpp"
#include "lightloom/models/topology/search_order.hpp"

namespace lightloom::planning {
namespace crosspoint {
namespace {

class Synthesis {
 public:
  Synthesis(std::span<const topology::Topology> topologies, bool allows_cables,
            const ProgressCallback& progress)
      : topologies_(topologies),
        progress_(progress),
        allows_cables_(allows_cables),
        fixed_(topology::common_links(topologies)),
        port_counts_(topology::highest_degrees(topologies)) {
    for (const Link& link : fixed_) {
      --port_counts_[link.low];
      --port_counts_[link.high];
    }
    for (std::size_t index = 0; index < topologies.size(); ++index) {
      const auto same = std::ranges::find(shapes_, topologies[index].links,
                                          [](const Shape& shape) -> auto& { return shape.topology->links; });
      (same != shapes_.end() ? *same : shapes_.emplace_back(Shape{&topologies[index]})).settings |=
          TopologySet{1} << index;
    }
  }

  /// Tries a small problem in several random orders, stopping early if a plan reaches the lower bound.
  std::optional<SwitchPlan> best_plan(std::uint32_t radix) const {
    if (shapes_.size() == 1) return SwitchPlan();
    const std::size_t ports = switched_ports();
    const std::size_t attempts = std::clamp<std::size_t>((std::size_t{1} << 22) / (ports * ports), 1, 1024);
    const auto cost = [](const SwitchPlan& plan) { return std::pair(plan.switches.size(), plan.cables); };
    const std::pair<std::size_t, std::uint32_t> ideal{min_switches(topologies_, radix), 0};
    topology::SearchOrder order;
    std::optional<SwitchPlan> best;
    for (std::size_t attempt = 0; attempt < attempts && (!best || cost(*best) != ideal); ++attempt) {
      std::optional<SwitchPlan> plan = one_plan(radix, attempt == 0 ? nullptr : &order);
      if (plan && plan->cables > 0 && !allows_cables_) continue;
      if (plan && (!best || cost(*plan) < cost(*best))) best = std::move(plan);
    }
    return best;
  }

  /// A radix above `failed` that has a plan, if there is one. It is the lowest if higher ones never fail.
  std::optional<std::uint32_t> working_radix(std::uint32_t failed) const {
    std::uint32_t working = failed + 1;
    for (std::uint32_t step = 1; !best_plan(working); step *= 2) {
      if (working >= switched_ports()) return std::nullopt;
      failed = std::exchange(working, working + step);
    }
    while (failed + 1 < working) {
      const std::uint32_t middle = std::midpoint(failed, working);
      (best_plan(middle) ? working : failed) = middle;
    }
    return working;
  }

 private:
  std::size_t switched_ports() const {
    return std::accumulate(port_counts_.begin(), port_counts_.end(), std::size_t{0});
  }

  /// A distinct topology, and the settings that produce it.
  struct Shape {
    const topology::Topology* topology = nullptr;
    TopologySet settings = 0;
  };

  std::optional<SwitchPlan> one_plan(std::uint32_t radix, topology::SearchOrder* order) const {
    const auto shuffled = [order](auto items) {
      if (order != nullptr) order->shuffle(items);
      return items;
    };
    const std::vector<Shape> shapes = shapes_.size() == 2 ? shapes_ : shuffled(shapes_);
    const ChangedLinks changed{shuffled(links_beyond(*shapes[0].topology, shapes[1].topology->links)),
                               shuffled(links_beyond(*shapes[1].topology, shapes[0].topology->links))};
    const std::vector<Trail> trails =
        alternating_trails(topologies_[0].routers(), changed, 2 * std::size_t{radix}, progress_);
    PortGraph graph = ports_of(trails);
    for (PortGraph::Join& join : graph.joins) join.topologies = shapes[join.topologies == 1 ? 0 : 1].settings;
    if (shapes.size() == 2)
      return wire(graph, (allows_cables_ ? pack_trails : pack_whole_trails)(trails, radix),
                  topologies_.size());

    PortSharing sharing(std::move(graph), port_counts_);
    topology::Topology both;
    std::ranges::set_intersection(shapes[0].topology->links, shapes[1].topology->links,
                                  std::back_inserter(both.links));
    sharing.add(links_beyond(both, fixed_), shapes[0].settings | shapes[1].settings);
    for (const Shape& shape : std::span(shapes).subspan(2))
      sharing.add(shuffled(links_beyond(*shape.topology, fixed_)), shape.settings);
    const std::optional<std::vector<Placement>> placements = pack_clusters(sharing.graph(), radix);
    if (!placements) return std::nullopt;
    return wire(sharing.graph(), *placements, topologies_.size());
  }

  std::span<const topology::Topology> topologies_;
  const ProgressCallback& progress_;
  bool allows_cables_;
  std::vector<Link> fixed_;
  std::vector<std::uint32_t> port_counts_;
  std::vector<Shape> shapes_;
};

}  // namespace
}  // namespace crosspoint

SwitchPlan synthesise(std::span<const topology::Topology> topologies, std::uint32_t radix) {
  return synthesise(topologies, radix, 2);
}

SwitchPlan synthesise(std::span<const topology::Topology> topologies, std::uint32_t radix,
                      std::uint32_t max_passes, const ProgressCallback& progress) {
  crosspoint::require_problem(topologies, radix);
  if (max_passes == 0) throw BadInput("a link that changes must pass through at least one switch");
  const crosspoint::Synthesis synthesis(topologies, max_passes > 1, progress);
  if (std::optional<SwitchPlan> plan = synthesis.best_plan(radix))
    return crosspoint::completed(std::move(*plan), topologies, radix);
  const std::optional<std::uint32_t> working = synthesis.working_radix(radix);
  throw BadInput(fmt::format("found no plan for these {} topologies at radix {}{}; {}", topologies.size(),
                             radix, max_passes == 1 ? " with one pass per link" : "",
                             working ? fmt::format("radix {} has one", *working) : "allow two passes"));
}

SwitchPlan switch_every_link(const topology::Topology& topology, std::uint32_t radix) {
  SwitchPlan plan{.radix = radix};
  for (const topology::Link& link : topology.links) {
    if (plan.switches.empty() || plan.switches.back().left.size() == radix)
      plan.switches.push_back({.settings = std::vector<Switch::Setting>(1)});
    Switch& last = plan.switches.back();
    last.settings[0].emplace_back(static_cast<std::uint32_t>(last.right.size()));
    last.left.push_back({SwitchPort::Kind::node, link.low});
    last.right.push_back({SwitchPort::Kind::node, link.high});
  }
  plan.lower_bound = static_cast<std::uint32_t>(plan.switches.size());
  return plan;
}

}  // namespace lightloom::planning

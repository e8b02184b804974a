#include <numeric>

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
  explicit Synthesis(std::span<const topology::Topology> topologies)
      : topologies_(topologies),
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
    const std::size_t ports = std::accumulate(port_counts_.begin(), port_counts_.end(), std::size_t{0});
    const std::size_t attempts = std::clamp<std::size_t>((std::size_t{1} << 22) / (ports * ports), 1, 1024);
    const auto cost = [](const SwitchPlan& plan) { return std::pair(plan.switches.size(), plan.cables); };
    const std::pair<std::size_t, std::uint32_t> ideal{min_switches(topologies_, radix), 0};
    topology::SearchOrder order;
    std::optional<SwitchPlan> best;
    for (std::size_t attempt = 0; attempt < attempts && (!best || cost(*best) != ideal); ++attempt) {
      std::optional<SwitchPlan> plan = one_plan(radix, attempt == 0 ? nullptr : &order);
      if (plan && (!best || cost(*plan) < cost(*best))) best = std::move(plan);
    }
    return best;
  }

 private:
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
        alternating_trails(topologies_[0].routers(), changed, 2 * std::size_t{radix});
    PortGraph graph = ports_of(trails);
    for (PortGraph::Join& join : graph.joins) join.topologies = shapes[join.topologies == 1 ? 0 : 1].settings;
    if (shapes.size() == 2) return wire(graph, pack_trails(trails, radix), topologies_.size());

    PortSharing sharing(std::move(graph), port_counts_);
    std::vector<Link> shared = links_beyond(*shapes[0].topology, fixed_);
    std::erase_if(shared,
                  [&](Link link) { return !std::ranges::binary_search(shapes[1].topology->links, link); });
    sharing.add(shared, shapes[0].settings | shapes[1].settings);
    for (const Shape& shape : std::span(shapes).subspan(2))
      sharing.add(shuffled(links_beyond(*shape.topology, fixed_)), shape.settings);
    const std::optional<std::vector<Placement>> placements = pack_clusters(sharing.graph(), radix);
    if (!placements) return std::nullopt;
    return wire(sharing.graph(), *placements, topologies_.size());
  }

  std::span<const topology::Topology> topologies_;
  std::vector<Link> fixed_;
  std::vector<std::uint32_t> port_counts_;
  std::vector<Shape> shapes_;
};

}  // namespace
}  // namespace crosspoint

SwitchPlan synthesise(std::span<const topology::Topology> topologies, std::uint32_t radix) {
  crosspoint::require_problem(topologies, radix);
  const crosspoint::Synthesis synthesis(topologies);
  if (std::optional<SwitchPlan> plan = synthesis.best_plan(radix))
    return crosspoint::completed(std::move(*plan), topologies, radix);
  std::uint32_t working_radix = radix + 1;
  while (!synthesis.best_plan(working_radix)) ++working_radix;
  throw BadInput(fmt::format("found no plan for these {} topologies at radix {}; radix {} has one",
                             topologies.size(), radix, working_radix));
}

}  // namespace lightloom::planning

#include "lightloom/models/planning/pops/pops_permutation.hpp"

#include <algorithm>
#include <numeric>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/planning/edge_colouring.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

/// Plans the routes of a permutation's packets. A node that is its own destination sends nothing.
class PermutationRouter {
 public:
  PermutationRouter(PopsShape shape, const Collective& permutation)
      : shape_(shape), permutation_(permutation), direct_offsets_(shape.nodes()), leaving_(shape.g) {
    std::vector<Slot> loads(std::size_t{shape.g} * shape.g);
    for (NodeId source = 0; source < shape.nodes(); ++source) {
      if (destination(source) == source) continue;
      const std::uint32_t from = shape.group_of(source);
      const std::uint32_t to = shape.group_of(destination(source));
      direct_offsets_[source] = loads[from * shape.g + to]++;
      leaving_[from] += from != to ? 1 : 0;
    }
    direct_slots_ = std::ranges::max(loads);
    packets_ = std::reduce(loads.begin(), loads.end());
  }

  /// Both counts are per lane.
  Slot direct_slots() const { return direct_slots_; }
  Slot relayed_slots() const { return static_cast<Slot>(2 * ceil_div(shape_.d, shape_.g)); }

  /// Relaying takes at least two slots, and on any routes the packets must share the couplers.
  std::uint64_t lower_bound() const {
    if (packets_ == 0) return 0;
    const std::uint64_t lanes = permutation_.lanes.size();
    return std::max({lanes, std::min<std::uint64_t>(direct_slots_, 2),
                     ceil_div(lanes * packets_, shape_.g * shape_.g),
                     ceil_div(lanes * std::ranges::max(leaving_), std::max(1U, shape_.g - 1))});
  }

  void route_directly(Schedule& schedule) const {
    for_each_packet(direct_slots_, [&](NodeId source, Lane lane, Slot start) {
      shape_.hop(schedule, start + direct_offsets_[source], source, lane, destination(source),
                 in_row(lane, received), schedule.new_packet(), hal::Action::take_store);
    });
  }

  /// Packets of one colour come from different groups and go to different groups, so they can all enter one
  /// group in one slot and leave it in the next. The g groups serve g colours at a time.
  void route_through_relays(Schedule& schedule) const {
    std::vector<std::uint32_t> to_group(shape_.nodes());
    for (NodeId node = 0; node < shape_.nodes(); ++node) to_group[node] = shape_.group_of(destination(node));
    const std::vector<std::uint32_t> colours = colour_edges_evenly(to_group, shape_.g);

    std::vector<std::uint32_t> members_taken(std::max(shape_.d, shape_.g));
    std::vector<NodeId> relays;
    relays.reserve(colours.size());
    for (const std::uint32_t colour : colours)
      relays.push_back(shape_.node(colour % shape_.g, members_taken[colour]++));

    for_each_packet(relayed_slots(), [&](NodeId source, Lane lane, Slot start) {
      relay_packet(schedule, start + 2 * (colours[source] / shape_.g), source, relays[source], lane);
    });
  }

 private:
  enum Row : std::uint32_t { sent, received, in_transit };

  NodeId destination(NodeId source) const { return permutation_.destinations[source]; }
  Lane in_row(Lane lane, Row row) const { return lane.moved_by(row * permutation_.row_cells); }

  template <class Route>
  void for_each_packet(Slot slots_per_lane, Route route) const {
    Slot start = 0;
    for (const Lane lane : permutation_.lanes) {
      for (NodeId source = 0; source < shape_.nodes(); ++source) {
        if (destination(source) != source) route(source, lane, start);
      }
      start += slots_per_lane;
    }
  }

  /// The packet takes only one hop if the relay is its source or destination.
  void relay_packet(Schedule& schedule, Slot slot, NodeId source, NodeId relay, Lane lane) const {
    const NodeId target = destination(source);
    const Lane at_relay = in_row(lane, relay == source ? sent : relay == target ? received : in_transit);
    const std::uint32_t packet = schedule.new_packet();
    if (relay != source)
      shape_.hop(schedule, slot, source, lane, relay, at_relay, packet, hal::Action::take_store);
    if (relay != target)
      shape_.hop(schedule, slot + 1, relay, at_relay, target, in_row(lane, received), packet,
                 hal::Action::take_store);
  }

  PopsShape shape_;
  const Collective& permutation_;
  std::vector<Slot> direct_offsets_;    ///< Each packet's slot on its direct coupler.
  std::vector<std::uint32_t> leaving_;  ///< The number of packets that leave each group.
  Slot direct_slots_ = 0;
  std::uint32_t packets_ = 0;
};

bool is_permutation_of_nodes(std::vector<NodeId> destinations, NodeId nodes) {
  std::ranges::sort(destinations);
  return destinations.size() == nodes && destinations.back() == nodes - 1 &&
         std::ranges::adjacent_find(destinations) == destinations.end();
}

}  // namespace

Plan plan_pops_permutation(PopsShape shape, const Collective& permutation) {
  if (!is_permutation_of_nodes(permutation.destinations, shape.nodes()))
    throw BadInput("the destinations are not a permutation of the nodes");
  const PermutationRouter router(shape, permutation);
  Plan plan{permutation.algorithm, Schedule(shape.nodes()), std::nullopt, router.lower_bound()};
  if (plan.algorithm == "auto")
    plan.algorithm = router.direct_slots() <= router.relayed_slots() ? "direct" : "relayed";

  if (plan.algorithm == "direct") {
    router.route_directly(plan.schedule);
  } else {
    router.route_through_relays(plan.schedule);
    plan.formula = {"2 m ceil(d/g)", permutation.lanes.size() * router.relayed_slots()};
  }
  return plan;
}

}  // namespace lightloom::planning

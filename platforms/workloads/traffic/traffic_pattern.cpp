#include "lightloom/platforms/workloads/traffic/traffic_pattern.hpp"

#include <bit>
#include <cmath>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {
namespace pattern {
namespace {

using core::NodeId;

constexpr auto hot_node =
    scenario::Key::integer("workload.hotspot_node", "0", 0, 1 << 24, "Target node of the hotspot pattern");
constexpr auto hot_share =
    scenario::Key::number("workload.hotspot_fraction", "0.2", 0, 1,
                          "Fraction of messages sent to the hotspot node; the rest are uniform");

void need_power_of_two(NodeId nodes) {
  if (!std::has_single_bit(nodes)) scenario::refuse("it needs a node count that is a power of two");
}

void need_square(NodeId nodes) {
  const auto side = static_cast<NodeId>(std::sqrt(nodes));
  if (side * side != nodes) scenario::refuse("it needs a node count that is a square");
}

void need_nothing(NodeId /*nodes*/) {}

NodeId transpose(NodeId source, NodeId nodes) {
  const auto side = static_cast<NodeId>(std::sqrt(nodes));
  return source % side * side + source / side;
}

NodeId bit_reverse(NodeId source, NodeId nodes) {
  NodeId reversed = 0;
  for (NodeId bit = 1; bit < nodes; bit *= 2) reversed = 2 * reversed + ((source & bit) != 0 ? 1 : 0);
  return reversed;
}

NodeId bit_complement(NodeId source, NodeId nodes) { return nodes - 1 - source; }
NodeId shuffle(NodeId source, NodeId nodes) { return 2 * source % nodes + 2 * source / nodes; }
NodeId tornado(NodeId source, NodeId nodes) { return (source + (nodes + 1) / 2 - 1) % nodes; }
NodeId neighbour(NodeId source, NodeId nodes) { return (source + 1) % nodes; }

TrafficPattern permutation(std::string name, void (*check)(NodeId), NodeId (*destination)(NodeId, NodeId)) {
  return {std::move(name), {}, [=](scenario::Scenario& /*scenario*/, NodeId nodes) -> DestinationRule {
            check(nodes);
            return [=](NodeId source, core::Random& /*random*/) { return destination(source, nodes); };
          }};
}

std::vector<NodeId> read_grid(scenario::Scenario& scenario, NodeId nodes) {
  std::vector<NodeId> sides;
  long double product = 1;
  for (const std::string& text : scenario::split(scenario.text(grid_key), "xX")) {
    const long double side = scenario::parse_number(scenario::trimmed(text)).value_or(0);
    const bool is_valid = side >= 1 && side <= nodes && side == std::floor(side);
    product *= sides.emplace_back(is_valid ? static_cast<NodeId>(side) : 0);
  }
  if (product != nodes)
    scenario::refuse("{} must be whole numbers whose product is the node count, as in 8x8", grid_key.name);
  return sides;
}

/// Applies a pattern for a ring to each coordinate, as BookSim's patterns of these names do.
TrafficPattern in_each_dimension(std::string name, NodeId (*on_ring)(NodeId, NodeId)) {
  return {std::move(name), {grid_key}, [=](scenario::Scenario& scenario, NodeId nodes) -> DestinationRule {
            return [on_ring, sides = read_grid(scenario, nodes)](NodeId source, core::Random& /*random*/) {
              NodeId destination = 0;
              NodeId stride = 1;
              for (const NodeId side : sides) {
                destination += stride * on_ring(source / stride % side, side);
                stride *= side;
              }
              return destination;
            };
          }};
}

DestinationRule uniform(scenario::Scenario& /*scenario*/, NodeId nodes) {
  return
      [nodes](NodeId /*source*/, core::Random& random) { return static_cast<NodeId>(random.below(nodes)); };
}

/// The worst case of a dragonfly: each message goes to a random node of the next group.
DestinationRule group_shift(scenario::Scenario& scenario, NodeId nodes) {
  const NodeId size = scenario.count(group_key);
  if (nodes % size != 0) scenario::refuse("{} = {} does not divide them", group_key.name, size);
  return [=](NodeId source, core::Random& random) {
    return (source / size + 1) * size % nodes + static_cast<NodeId>(random.below(size));
  };
}

DestinationRule hotspot(scenario::Scenario& scenario, NodeId nodes) {
  const NodeId hot = scenario.count(hot_node);
  const double share = scenario.number(hot_share);
  if (hot >= nodes) scenario::refuse("{} = {} is not one of those nodes", hot_node.name, hot);
  return [=](NodeId /*source*/, core::Random& random) {
    return random.fraction() < share ? hot : static_cast<NodeId>(random.below(nodes));
  };
}

}  // namespace
}  // namespace pattern

std::vector<TrafficPattern> built_in_patterns() {
  return {{"uniform", {}, pattern::uniform},
          pattern::permutation("transpose", pattern::need_square, pattern::transpose),
          pattern::permutation("bit-reverse", pattern::need_power_of_two, pattern::bit_reverse),
          pattern::permutation("bit-complement", pattern::need_power_of_two, pattern::bit_complement),
          pattern::permutation("shuffle", pattern::need_power_of_two, pattern::shuffle),
          pattern::permutation("tornado", pattern::need_nothing, pattern::tornado),
          pattern::permutation("neighbour", pattern::need_nothing, pattern::neighbour),
          pattern::in_each_dimension("grid-tornado", pattern::tornado),
          pattern::in_each_dimension("grid-neighbour", pattern::neighbour),
          {"group-shift", {group_key}, pattern::group_shift},
          {"hotspot", {pattern::hot_node, pattern::hot_share}, pattern::hotspot}};
}

}  // namespace lightloom::workloads

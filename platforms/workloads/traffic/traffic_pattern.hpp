#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lightloom/models/core/random.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::workloads {

/// Picks the destination of a node's next message. The random stream is that node's own.
using DestinationRule = std::function<core::NodeId(core::NodeId source, core::Random& random)>;

struct TrafficPattern {
  std::string name;
  std::vector<scenario::Key> keys;
  /// Throws BadInput, stating its requirement, if the pattern does not fit the node count.
  std::function<DestinationRule(scenario::Scenario&, core::NodeId nodes)> fit;
};

/// Used by the patterns that act in each dimension. A fabric whose nodes form a grid sets the default.
inline constexpr scenario::Key grid_key = scenario::Key::text(
    "workload.grid", "",
    "Nodes per dimension for the grid patterns, as in 8x8; defaults to the fabric's grid");

/// Used by `group-shift`. A fabric whose nodes form groups sets the default.
inline constexpr scenario::Key group_key = scenario::Key::integer(
    "workload.group_nodes", "", 1, 1 << 24,
    "Nodes per group for group-shift; defaults to the fabric's groups, clusters or leaves");

std::vector<TrafficPattern> built_in_patterns();

/// Creates `workload.kind=traffic` with these patterns. To add a pattern, replace the built-in kind in the
/// registry with the result.
scenario::WorkloadKind traffic_kind(const std::vector<TrafficPattern>& patterns);

}  // namespace lightloom::workloads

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
  /// Throws BadInput, saying what it needs, if it does not fit the node count.
  std::function<DestinationRule(scenario::Scenario&, core::NodeId nodes)> fit;
};

/// For the patterns that act in each dimension. A fabric whose nodes form a grid gives the default.
inline constexpr scenario::Key grid_key{
    "workload.grid",
    scenario::KeyType::text,
    "",
    "For the grid patterns, the nodes in each dimension, as in 8x8; by default the fabric's",
    0,
    0,
    ""};

std::vector<TrafficPattern> built_in_patterns();

/// `workload.kind=traffic` over these patterns. To add a pattern, put this in the registry in place of the
/// built-in kind.
scenario::WorkloadKind traffic_kind(const std::vector<TrafficPattern>& patterns);

}  // namespace lightloom::workloads

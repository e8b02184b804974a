#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/workloads/size_only/collective_rows.hpp"
#include "lightloom/platforms/workloads/size_only/placement.hpp"

namespace lightloom::workloads {

/// One collective, as groups of ranks that run it at the same time.
struct CollectiveCall {
  CollectiveShape shape;
  std::vector<std::vector<std::uint32_t>> groups;
  std::uint64_t repeats = 1;
};

/// The communication of a size-only workload, between ranks.
struct Demand {
  std::uint32_t ranks = 0;
  std::vector<CollectiveCall> calls;
  Transfers pair_totals;  ///< Of the point-to-point messages.
  MessageSizes message_sizes;
  MessageSizes rank_sizes;  ///< For each length, the most such messages that one rank sends and receives.
};

/// What an endpoint costs. Each node sends, and adds, for one message at a time.
struct EndpointCosts {
  core::Time overhead = 0;
  std::optional<double> reduce_gbps;

  double reduction_ps(std::uint64_t bytes) const {
    return reduce_gbps ? static_cast<double>(bytes) * 8e3 / *reduce_gbps : 0;
  }
};

/// An empty optional is "auto".
struct SizeOnlyOptions {
  std::vector<Placement> placements;  ///< The candidates.
  std::optional<CollectiveAlgorithm> algorithm;
  std::optional<std::uint32_t> chunks;
  std::optional<std::uint32_t> local_ranks;
  std::optional<std::uint32_t> coarsening;
  EndpointCosts endpoint;
  core::NodeId group_nodes = 0;
  double line_rate_gbps = 0;
};

scenario::KeyGroup size_only_keys();

/// The candidates that `workload.placement` allows.
std::vector<Placement> read_placements(scenario::Scenario& scenario, const scenario::FabricDesign& fabric);
/// Reads only the keys that have an effect on `demand`.
SizeOnlyOptions read_size_only_options(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                                       const Demand& demand, std::vector<Placement> placements);

}  // namespace lightloom::workloads

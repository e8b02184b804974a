#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/platforms/workloads/items.hpp"

namespace lightloom::workloads {

/// What `workload.algorithm` came to: one of the fabric's own schedules, or a portable algorithm. It may
/// still be "auto", which prefers the fabric's own.
struct AlgorithmChoice {
  std::string name;
  scenario::SlottedDesign* scheduler = nullptr;  ///< Null for a portable algorithm.
};
AlgorithmChoice choose_algorithm(scenario::Scenario& scenario, scenario::FabricDesign& fabric,
                                 planning::Operation operation, const std::vector<std::string>& portable);

/// The bytes that hold any sum of `terms` words.
std::uint32_t word_bytes_for(fixed::Format format, std::uint64_t terms);

/// A fabric's own schedule for rows of items, with the size of its words on the wire.
struct ScheduledPlan {
  planning::Plan plan;
  std::vector<planning::Lane> lanes;
  std::uint32_t word_bytes = 8;

  /// Puts a node's table, and at least `least_cells` zeroed cells, into its memory.
  comm::Table place(node::NodeMemory& memory, core::NodeId node, std::size_t least_cells) const;
};

/// Fills in the collective's algorithm, lanes and row, and compiles it. A row of cells holds `items_per_row`.
ScheduledPlan compile_schedule(scenario::Scenario& scenario, const AlgorithmChoice& choice,
                               planning::Collective collective, const Items& items, std::uint32_t word_bytes,
                               std::uint32_t items_per_row = 1);

}  // namespace lightloom::workloads

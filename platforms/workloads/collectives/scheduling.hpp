#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/items.hpp"

namespace lightloom::workloads {

/// The selected `workload.algorithm`: one of the fabric's own schedules, or a portable algorithm. The name
/// may still be "auto", which prefers the fabric's schedules.
struct AlgorithmChoice {
  std::string name;
  scenario::SlottedDesign* scheduler = nullptr;  ///< Null for a portable algorithm.
};
AlgorithmChoice choose_algorithm(scenario::Scenario& scenario, scenario::FabricDesign& fabric,
                                 planning::Operation operation, const std::vector<std::string>& portable);

/// Turns "auto" to the portable algorithms if an optional schedule does not suit the data or the link budget.
void drop_unfit_schedule(const scenario::Scenario& scenario, AlgorithmChoice& choice,
                         planning::Operation operation, const Items& items, std::uint32_t word_bytes,
                         std::uint32_t items_per_row = 1);

/// The word size, in bytes, that can hold any sum of `terms` words.
std::uint32_t word_bytes_for(fixed::Format format, std::uint64_t terms);

/// A fabric's own schedule for rows of items, with the size of its words on the wire.
struct ScheduledPlan {
  planning::Plan plan;
  std::vector<planning::Lane> lanes;
  std::uint32_t word_bytes = 8;

  /// Puts a node's table, and at least `min_cells` zeroed cells, into its memory.
  comm::Table place(node::NodeMemory& memory, core::NodeId node, std::size_t min_cells) const;
};

/// Sets the collective's algorithm, lanes and row size, and compiles it. Each row holds `items_per_row`
/// items.
ScheduledPlan compile_schedule(scenario::Scenario& scenario, const AlgorithmChoice& choice,
                               planning::Collective collective, const Items& items, std::uint32_t word_bytes,
                               std::uint32_t items_per_row = 1);

/// A kernel that runs a slot table has two frames, whatever the table. With GCC they take under 700 bytes.
constexpr scenario::Program scheduled_program(const char* name, rt::Kernel kernel) {
  return {.name = name, .kernel = kernel, .max_frame_bytes = 1536};
}

}  // namespace lightloom::workloads

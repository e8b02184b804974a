#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lightloom/kernels/control/periodic.hpp"

namespace lightloom::workloads {

/// The control loop's sum across the fabric.
struct FabricSum {
  std::uint32_t nodes = 1;
  std::uint32_t words = 1;
  std::uint32_t word_bytes = 8;
  hal::Cycles message_latency = 0;  ///< The most that any of its messages takes.
};

/// Fixed-priority response-time analysis of the `periodic` kernel; see docs/reference/periodic.md. Returns
/// each task's bound in cycles, or nothing if the more urgent tasks leave it no time. A bound beyond a task's
/// period holds only until that task first overruns.
std::vector<std::optional<hal::Cycles>> response_bounds(std::span<const control::PeriodicTask> tasks,
                                                        const FabricSum& sum, const hal::CostTable& costs);

}  // namespace lightloom::workloads

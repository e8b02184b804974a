#pragma once

#include <span>
#include <string_view>

#include "lightloom/platforms/systems/run_plan.hpp"

/// docs/reference/limits.md states these limits. The memory estimates are lower bounds, so a run that would
/// fit is never rejected.
namespace lightloom::systems {

using scenario::longest_run;

[[noreturn]] void refuse_as_too_long(std::string_view what);
void require_within_longest_run(double picoseconds, std::string_view what);

/// Rejects a fabric whose devices alone would not fit in memory, before a workload is planned for it.
void require_memory_for(const scenario::FabricDesign& fabric);
/// Rejects plans that would not fit in memory together.
void require_memory_for(std::span<const RunPlan> plans);

}  // namespace lightloom::systems

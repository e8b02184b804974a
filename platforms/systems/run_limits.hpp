#pragma once

#include <span>
#include <string_view>

#include "lightloom/platforms/systems/run_plan.hpp"

/// docs/limits.md states these. The estimates of memory err low, so that what would fit is never refused.
namespace lightloom::systems {

/// A million seconds. The clock's 64 bits then have room for any one delay that the keys allow.
inline constexpr core::Time longest_run = 1'000'000'000'000'000'000;

[[noreturn]] void refuse_as_too_long(std::string_view what);
void require_within_longest_run(double picoseconds, std::string_view what);

/// Refuses a fabric whose devices alone would not fit, before a workload is planned for it.
void require_memory_for(const scenario::FabricDesign& fabric);
/// Refuses plans that would not fit when all are built.
void require_memory_for(std::span<const RunPlan> plans);

}  // namespace lightloom::systems

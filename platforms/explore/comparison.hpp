#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::explore {

/// Scenarios to compare, all validated and none yet built.
struct Comparison {
  std::vector<std::string> names;
  std::vector<systems::RunPlan> plans;  ///< One for each name.
  /// Differences between the scenarios, other than their fabrics, that make the comparison unfair.
  std::vector<std::string> warnings;
};

/// Plans a comparison from command-line arguments: TOML files, and key=value settings that override every
/// file that uses the key. Throws BadInput for bad input.
Comparison plan_comparison(const scenario::Registry& registry, std::span<const std::string> arguments);

/// Returns the fields of `compare --json`, given one result per name. docs/guides/compare.md lists them.
scenario::Value fields_of(const Comparison& comparison, std::span<const scenario::Result> results);

}  // namespace lightloom::explore

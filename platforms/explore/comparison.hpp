#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::explore {

/// Scenarios to set side by side, all checked and none yet built.
struct Comparison {
  std::vector<std::string> names;
  std::vector<systems::RunPlan> plans;  ///< One for each name.
  /// What makes the columns unlike, besides their fabrics.
  std::vector<std::string> warnings;
};

/// From a command line: TOML files, and assignments that override each file that uses their key. Throws
/// std::invalid_argument for bad input.
Comparison plan_comparison(const scenario::Registry& registry, std::span<const std::string> arguments);

/// What `compare --json` prints, given a result for each name. docs/compare.md lists the fields.
scenario::Value fields_of(const Comparison& comparison, std::span<const scenario::Result> results);

}  // namespace lightloom::explore

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lightloom/platforms/explore/sweep_table.hpp"

namespace lightloom::explore {

struct ParetoGoal {
  /// Parses "FIELD", "min:FIELD" or "max:FIELD". Throws BadInput.
  explicit ParetoGoal(std::string_view text);

  std::string field;
  bool maximises = false;
};

/// Adds the column `pareto` after `reason`. It is true for a feasible point (one that passed, and whose
/// budget closes) if no other feasible point is as good in every goal and better in one.
void mark_front(SweepTable& table, std::span<const ParetoGoal> goals);

}  // namespace lightloom::explore

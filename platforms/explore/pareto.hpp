#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lightloom/platforms/explore/sweep_table.hpp"

namespace lightloom::explore {

struct ParetoGoal {
  /// From "FIELD" or "min:FIELD", or "max:FIELD". Throws BadInput.
  explicit ParetoGoal(std::string_view text);

  std::string field;
  bool maximises = false;
};

/// Adds the column `pareto` after `reason`: whether the point is sound, and no other sound one is as good in
/// every goal and better in one.
void mark_front(SweepTable& table, std::span<const ParetoGoal> goals);

}  // namespace lightloom::explore

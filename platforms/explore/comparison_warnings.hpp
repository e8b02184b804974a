#pragma once

#include <span>

#include "lightloom/platforms/explore/comparison.hpp"

namespace lightloom::explore {

/// What must be alike in scenarios that are set side by side.
struct Conditions {
  std::string name;
  double nodes = 0;
  double line_rate_gbps = 0;
  scenario::Value keys;  ///< As resolved. Only `seed` and those under `workload` and `node` are read.
};

/// A sentence for each way in which the scenarios differ in size, line rate, work or processor.
std::vector<std::string> unlike_conditions(std::span<const Conditions> scenarios);
std::vector<std::string> unlike_conditions(const Comparison& comparison);

}  // namespace lightloom::explore

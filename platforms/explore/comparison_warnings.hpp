#pragma once

#include <span>

#include "lightloom/platforms/explore/comparison.hpp"

namespace lightloom::explore {

/// The properties that must match for a comparison of scenarios to be fair.
struct Conditions {
  std::string name;
  double nodes = 0;
  double line_rate_gbps = 0;
  scenario::Value keys;       ///< The resolved keys. Only `seed`, `workload.*` and `node.*` are read.
  double injection_gbps = 0;  ///< 0 if it is not known.
};

/// Returns one warning per difference in node count, line rate, workload or processor.
std::vector<std::string> condition_warnings(std::span<const Conditions> scenarios);
std::vector<std::string> condition_warnings(const Comparison& comparison);

}  // namespace lightloom::explore

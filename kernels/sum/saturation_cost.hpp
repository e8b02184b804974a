#pragma once

#include "lightloom/kernels/hal/costs.hpp"

namespace lightloom::sum {

/// The cost of storing one fixed::saturate of a total, in a format that is known only at run time.
constexpr hal::Cycles saturation_cycles(const hal::CostTable& costs) {
  return hal::Cycles{2} * costs.compare + costs.add + costs.loop / 4;
}

}  // namespace lightloom::sum

#pragma once

#include "lightloom/platforms/explore/comparison.hpp"

namespace lightloom::explore {

/// A sentence for each way in which the scenarios differ in size, line rate, work or processor.
std::vector<std::string> unlike_conditions(const Comparison& comparison);

}  // namespace lightloom::explore

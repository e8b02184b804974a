#pragma once

#include "lightloom/kernels/sum/partial_sums.hpp"

namespace lightloom::sum {

/// Sums all nodes' items by the job's method, and stores as many saturated totals as `results` holds.
rt::Routine portable_sum(rt::Task& task);

}  // namespace lightloom::sum

#pragma once

#include "lightloom/kernels/sum/partial_sums.hpp"

namespace lightloom::sum {

/// Adds all nodes' items by the method of its PortableJob, and saturates as many totals as it has room for.
rt::Routine portable_sum(rt::Task& task);

}  // namespace lightloom::sum

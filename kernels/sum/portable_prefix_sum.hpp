#pragma once

#include "lightloom/kernels/sum/partial_sums.hpp"

namespace lightloom::sum {

/// Inclusive prefix sums for a PortableJob. In round k each node adds what the node 2^k before it holds.
rt::Routine portable_prefix_sum(rt::Task& task);

}  // namespace lightloom::sum

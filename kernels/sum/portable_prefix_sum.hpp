#pragma once

#include "lightloom/kernels/sum/partial_sums.hpp"

namespace lightloom::sum {

/// Inclusive prefix sums for a PortableJob. In round k, node i adds the partial sums of node i - 2^k.
rt::Routine portable_prefix_sum(rt::Task& task);

}  // namespace lightloom::sum

#pragma once

#include "lightloom/kernels/route/portable_job.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::route {

/// Copies row j of node i to row n + i of node j, for n nodes.
rt::Routine portable_all_to_all(rt::Task& task);

}  // namespace lightloom::route

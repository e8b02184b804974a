#pragma once

#include "lightloom/kernels/route/portable_job.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::route {

/// Copies row 0 of the job's peer to row 0 of every node.
rt::Routine portable_broadcast(rt::Task& task);

}  // namespace lightloom::route

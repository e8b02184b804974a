#pragma once

#include "lightloom/kernels/route/portable_job.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::route {

/// Copies row 0 to row 1 of the job's peer. A node learns who sends to it from the message itself.
rt::Routine portable_permute(rt::Task& task);

}  // namespace lightloom::route

#pragma once

#include "lightloom/kernels/route/portable_job.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::route {

/// Copies row 0 to row 1 of the job's peer. Each node learns its source by probing for the message.
rt::Routine portable_permute(rt::Task& task);

}  // namespace lightloom::route

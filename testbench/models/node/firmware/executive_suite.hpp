#pragma once

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// Checks the executive, and prints one line per check. It runs natively, on a node's core and on QEMU.
rt::Routine check_executive(rt::Task& task);

}  // namespace lightloom::testbench

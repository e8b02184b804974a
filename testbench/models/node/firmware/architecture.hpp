#pragma once

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// Checks the ARMv7-M exception model, and prints one line per check. It runs on a node and on QEMU.
rt::Routine check_architecture(rt::Task& task);

}  // namespace lightloom::testbench

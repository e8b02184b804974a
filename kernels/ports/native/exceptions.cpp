// The one part of a native build that firmware lacks: a host model that a kernel calls may throw.

#include "lightloom/kernels/rt/routine.hpp"

void lightloom::rt::Routine::Frame::unhandled_exception() const { throw; }

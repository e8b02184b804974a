#pragma once

#include "lightloom/kernels/ports/cortex_m/address_map.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::cortex_m {

struct Firmware {
  const char* name;
  rt::Kernel kernel;
};

/// Each image defines this once.
extern const Firmware firmware;

}  // namespace lightloom::cortex_m

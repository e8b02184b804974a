#pragma once

#include "lightloom/kernels/hal/port.hpp"

// A firmware build names its port's header, which defines rt::Port as a final class. The executive's calls to
// the port are then inlined.
#ifdef LIGHTLOOM_PORT_HEADER
#include LIGHTLOOM_PORT_HEADER
#else
namespace lightloom::rt {
using Port = hal::Port;
}
#endif

// The alarm's handler. Only an image with timers links this file.

#include "lightloom/kernels/ports/cortex_m/preemption.hpp"

using namespace lightloom;
using namespace lightloom::cortex_m;

extern "C" {

// At -Os, the usual case would take two more branches.
// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): GCC builds the port.
[[gnu::used, gnu::optimize("O2")]] std::uint64_t lightloom_preempt_for_alarm() {
  const rt::Task* const interrupted = executive.executing();
  return preemption(interrupted, executive.preempt_for_alarm());
}

[[gnu::used]] std::uint64_t lightloom_handle_alarm() {
  const rt::Task* const interrupted = executive.executing();
  executive.handle_alarm();
  return preemption(interrupted, executive.preempt());
}

[[gnu::naked]] void lightloom_on_alarm() {
  LIGHTLOOM_CALL_AND_PREEMPT(lightloom_preempt_for_alarm, lightloom_handle_alarm);
}
}

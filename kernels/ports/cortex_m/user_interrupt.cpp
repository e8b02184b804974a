// The handler of the user's interrupt lines. Only an image that attaches a line links this file.

#include "lightloom/kernels/ports/cortex_m/preemption.hpp"

using namespace lightloom;
using namespace lightloom::cortex_m;

namespace {

[[gnu::always_inline]] inline std::uint32_t active_line() {
  std::uint32_t exception = 0;
  asm volatile("mrs %0, ipsr" : "=r"(exception));
  return exception - first_interrupt;
}

}  // namespace

extern "C" {

[[gnu::used]] std::uint64_t lightloom_preempt_for_user() {
  const rt::Task* const interrupted = executive.executing();
  return preemption(interrupted, executive.preempt_for_user(active_line()));
}

[[gnu::used]] std::uint64_t lightloom_handle_user() {
  const rt::Task* const interrupted = executive.executing();
  executive.handle_user_interrupt(active_line());
  return preemption(interrupted, executive.preempt());
}

[[gnu::naked]] void lightloom_on_user_interrupt() {
  LIGHTLOOM_CALL_AND_PREEMPT(lightloom_preempt_for_user, lightloom_handle_user);
}
}

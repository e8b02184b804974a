#pragma once

// What the handlers of the executive's interrupts share.

#include <cstdint>

#include "lightloom/kernels/ports/cortex_m/port.hpp"
#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::cortex_m {

inline constexpr std::uint32_t first_interrupt = 16;

/// Handlers take no arguments, so the executive is the port's only global.
extern constinit rt::Executive executive;

/// A handler's result in r0 and r1: the coroutine to resume, if any, and the task that it preempts.
[[gnu::always_inline]] inline std::uint64_t preemption(const rt::Task* interrupted, void* frame) {
  return std::uint64_t{reinterpret_cast<std::uintptr_t>(interrupted)} << 32 |
         reinterpret_cast<std::uintptr_t>(frame);
}

}  // namespace lightloom::cortex_m

// The body of a handler. It calls `fast`, and then `full` if that gave no coroutine. Tasks must run in thread
// mode, or the next interrupt could not preempt them. So it pushes a second exception frame, and returns
// through that straight into the coroutine. The executive's interrupts have the lowest priority, so they
// always come from thread mode.
#define LIGHTLOOM_CALL_AND_PREEMPT(fast, full)                                      \
  asm volatile("bl " #fast                                                          \
               "\n"                                                                 \
               "cbz r0, 2f\n"                                                       \
               "1: mov r12, #0x01000000\n" /* xPSR, with the Thumb bit */           \
               "ldr r3, =lightloom_continue\n"                                      \
               "ldr r2, [r0]\n" /* A frame starts with its resume function. */      \
               "str r0, [sp, #-40]!\n"                                              \
               "str r3, [sp, #20]\n"                                                \
               "str r12, [sp, #28]\n"                                               \
               "str r1, [sp, #32]\n"                                                \
               "subs r2, #1\n"                                                      \
               "str r2, [sp, #24]\n"                                                \
               "3: mvn r0, #6\n" /* EXC_RETURN for thread mode on the main stack */ \
               "bx r0\n"                                                            \
               "2: bl " #full                                                       \
               "\n"                                                                 \
               "cmp r0, #0\n"                                                       \
               "bne 1b\n"                                                           \
               "b 3b\n")

// Reset, the vector table, and preemption on one stack.

#include <array>
#include <new>

#include "lightloom/kernels/ports/cortex_m/board.hpp"
#include "lightloom/kernels/ports/cortex_m/port.hpp"
#include "lightloom/kernels/rt/executive.hpp"

extern "C" {
// node.ld defines these.
extern std::uint32_t lightloom_data[], lightloom_data_end[], lightloom_data_image[], lightloom_bss_end[];
extern void (*const lightloom_constructors[])(), (*const lightloom_constructors_end[])();

/// The model reports the fault that led here.
void lightloom_unhandled_exception() {
  for (;;) asm volatile("bkpt 0");
}

// Firmware may define these handlers itself, under their CMSIS names. They must not call the executive.
// NOLINTBEGIN(readability-identifier-naming)
[[gnu::weak, gnu::alias("lightloom_unhandled_exception")]] void NMI_Handler();
[[gnu::weak, gnu::alias("lightloom_unhandled_exception")]] void HardFault_Handler();
[[gnu::weak, gnu::alias("lightloom_unhandled_exception")]] void MemManage_Handler();
[[gnu::weak, gnu::alias("lightloom_unhandled_exception")]] void BusFault_Handler();
[[gnu::weak, gnu::alias("lightloom_unhandled_exception")]] void UsageFault_Handler();
[[gnu::weak, gnu::alias("lightloom_unhandled_exception")]] void PendSV_Handler();
[[gnu::weak, gnu::alias("lightloom_unhandled_exception")]] void SysTick_Handler();
// NOLINTEND(readability-identifier-naming)

/// newlib.cpp defines this, in an image that uses the C library's streams.
[[gnu::weak]] void lightloom_flush_streams();
}

namespace lightloom::cortex_m {
namespace {

constexpr std::uint32_t line_count = board::alarm_line < hal::line_count ? hal::line_count : board::alarm_line + 1;
constexpr std::uint32_t first_interrupt = 16;

/// Handlers take no arguments, so the executive is the port's only global. Reset constructs it.
[[gnu::section(".noinit")]] alignas(rt::Executive) std::array<std::byte, sizeof(rt::Executive)> executive_storage;

[[gnu::always_inline]] inline rt::Executive& the_executive() {
  return *std::launder(reinterpret_cast<rt::Executive*>(executive_storage.data()));
}

/// A handler's result in r0 and r1: the coroutine to resume, if any, and the task that it preempts.
[[gnu::always_inline]] inline std::uint64_t preemption(const rt::Task* interrupted, void* frame) {
  return std::uint64_t{reinterpret_cast<std::uintptr_t>(interrupted)} << 32 | reinterpret_cast<std::uintptr_t>(frame);
}

[[gnu::always_inline]] inline std::uint32_t active_line() {
  std::uint32_t exception = 0;
  asm volatile("mrs %0, ipsr" : "=r"(exception));
  return exception - first_interrupt;
}

/// Handles whatever the executive's fast paths do not.
[[gnu::noinline]] std::uint64_t handle_in_full() {
  rt::Executive& executive = the_executive();
  const rt::Task* const interrupted = executive.executing();
  const std::uint32_t line = active_line();
  if (line == hal::nic_line) {
    executive.handle_nic_interrupt();
  } else if (line == board::alarm_line) {
    executive.handle_alarm();
  } else {
    executive.handle_user_interrupt(line);
  }
  return preemption(interrupted, executive.preempt());
}

// Tasks must run in thread mode, or the next interrupt could not preempt them. So after `handler`, this
// pushes a second exception frame, and returns through it straight into the released task's coroutine. The
// executive's interrupts have the lowest priority, so they always come from thread mode.
#define LIGHTLOOM_CALL_AND_PREEMPT(handler)                                             \
  asm volatile("bl " #handler "\n"                                                      \
               "mvn lr, #6\n"     /* EXC_RETURN for thread mode on the main stack */     \
               "cbz r0, 1f\n"                                                           \
               "sub sp, #40\n"                                                          \
               "mov r12, #0x01000000\n" /* xPSR, with the Thumb bit */                  \
               "ldr r3, =lightloom_continue\n"                                          \
               "ldr r2, [r0]\n"   /* A frame starts with its resume function. */         \
               "str r0, [sp]\n"                                                         \
               "str r3, [sp, #20]\n"                                                    \
               "str r12, [sp, #28]\n"                                                   \
               "str r1, [sp, #32]\n"                                                    \
               "subs r2, #1\n"                                                          \
               "str r2, [sp, #24]\n"                                                    \
               "1: bx lr\n")

[[gnu::naked]] void on_nic_interrupt() { LIGHTLOOM_CALL_AND_PREEMPT(lightloom_handle_nic); }
[[gnu::naked]] void on_alarm() { LIGHTLOOM_CALL_AND_PREEMPT(lightloom_handle_alarm); }
[[gnu::naked]] void on_user_interrupt() { LIGHTLOOM_CALL_AND_PREEMPT(lightloom_handle_user); }

/// Discards its own exception frame, so that it returns through the original frame to the interrupted code.
[[gnu::naked]] void on_service_call() {
  asm volatile(
      "add sp, #40\n"
      "bx lr\n");
}

void initialise_globals() {
  const std::uint32_t* value = lightloom_data_image;
  for (std::uint32_t* global = lightloom_data; global < lightloom_bss_end; ++global)
    *global = global < lightloom_data_end ? *value++ : 0;
  for (const auto* construct = lightloom_constructors; construct < lightloom_constructors_end; ++construct)
    (*construct)();
}

/// Sleeps until an interrupt has been handled. A masked interrupt still wakes the core, so the NIC's is
/// handled here, which saves an exception's entry and return.
[[gnu::always_inline]] inline void idle(rt::Executive& executive) {
  asm volatile("wfi" ::: "memory");
  if (board::has_nic && word(system_control_base, SystemRegister::set_pending) == interface_interrupt) {
    void* const frame = executive.preempt_for_nic();
    if (frame == nullptr) executive.handle_nic_interrupt();
    word(system_control_base, SystemRegister::clear_pending) = interface_interrupt;
    if (frame != nullptr) {
      asm volatile("cpsie i" ::: "memory");
      std::coroutine_handle<>::from_address(frame).resume();
      asm volatile("cpsid i" ::: "memory");
    }
    executive.dispatch_above(nullptr);
  } else {
    asm volatile("cpsie i\nisb\ncpsid i" ::: "memory");
  }
}

[[noreturn]] void report_and_exit(rt::Executive& executive, const rt::Task& kernel) {
  if (lightloom_flush_streams != nullptr) lightloom_flush_streams();
  executive.check_deadlines();
  ExitCode code = ExitCode::success;
  for (const rt::Task* task = executive.first_task(); task != nullptr; task = task->next()) {
    if (task->state() == rt::Task::State::out_of_frames) code = ExitCode::out_of_frames;
  }
  board::report(BoardRegister::frames_used, executive.arena().used_bytes());
  board::report(BoardRegister::worst_response, static_cast<std::uint32_t>(kernel.worst_response()));
  board::report(BoardRegister::exit, static_cast<std::uint32_t>(code));
  for (;;) asm volatile("wfi");
}

}  // namespace

extern "C" {

[[gnu::used]] std::uint64_t lightloom_handle_nic() {
  const rt::Task* const interrupted = the_executive().executing();
  void* const frame = the_executive().preempt_for_nic();
  return frame != nullptr ? preemption(interrupted, frame) : handle_in_full();
}

[[gnu::used]] std::uint64_t lightloom_handle_alarm() {
  const rt::Task* const interrupted = the_executive().executing();
  void* const frame = the_executive().preempt_for_alarm();
  return frame != nullptr ? preemption(interrupted, frame) : handle_in_full();
}

[[gnu::used]] std::uint64_t lightloom_handle_user() {
  const rt::Task* const interrupted = the_executive().executing();
  void* const frame = the_executive().preempt_for_user(active_line());
  return frame != nullptr ? preemption(interrupted, frame) : handle_in_full();
}

[[gnu::used]] void lightloom_dispatch(rt::Task* interrupted) { the_executive().dispatch_above(interrupted); }

/// The coroutine that a handler resumed returns here.
[[gnu::naked, gnu::used]] void lightloom_continue() {
  asm volatile(
      "cpsid i\n"
      "ldr r0, [sp]\n"
      "bl lightloom_dispatch\n"
      "cpsie i\n"
      "svc 0\n");
}

[[noreturn]] void lightloom_reset() {
  initialise_globals();
  Port port;
  rt::Executive& executive = *new (executive_storage.data()) rt::Executive(port, hal::Memory(at<std::byte>(board::memory_address)), board::frames(), hal::cortex_m3_costs);
  rt::Task task(executive, firmware.name, rt::kernel_priority);
  executive.start(task, firmware.kernel(task));

  port.mask_interrupts();
  for (std::uint32_t line = 0; line < line_count; line += 4)
    word(address_of(SystemRegister::interrupt_priorities), line) = ~0U;
  word(system_control_base, SystemRegister::set_enable) =
      (board::has_nic ? interface_interrupt : 0) | 1U << board::alarm_line;
  executive.dispatch_above(nullptr);
  while (task.state() == rt::Task::State::blocked) idle(executive);
  report_and_exit(executive, task);
}
}

namespace {

/// Exceptions 1 to 15, then the interrupts. node.ld puts the stack pointer before them.
[[gnu::section(".vectors"), gnu::used]] constexpr auto vectors = [] {
  std::array<void (*)(), first_interrupt - 1 + line_count> table{
      lightloom_reset, NMI_Handler, HardFault_Handler, MemManage_Handler, BusFault_Handler,
      UsageFault_Handler, nullptr, nullptr, nullptr, nullptr, on_service_call, nullptr, nullptr,
      PendSV_Handler, SysTick_Handler};
  const auto interrupts = std::span(table).last(line_count);
  for (std::uint32_t line = hal::first_user_line; line < hal::line_count; ++line) interrupts[line] = on_user_interrupt;
  interrupts[hal::nic_line] = on_nic_interrupt;
  interrupts[board::alarm_line] = on_alarm;
  return table;
}();

}  // namespace
}  // namespace lightloom::cortex_m

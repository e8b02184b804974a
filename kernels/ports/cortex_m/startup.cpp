// Reset, the vector table, and preemption on one stack.

#include <array>
#include <cstddef>

#include "lightloom/kernels/ports/cortex_m/board.hpp"
#include "lightloom/kernels/ports/cortex_m/preemption.hpp"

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

std::uint64_t lightloom_preempt_for_nic();
std::uint64_t lightloom_handle_nic();
// These are null in an image without timers, or without the user's interrupts.
[[gnu::weak]] std::uint64_t lightloom_preempt_for_alarm();
[[gnu::weak]] void lightloom_on_alarm();
[[gnu::weak]] void lightloom_on_user_interrupt();

/// newlib.cpp defines this, in an image that uses the C library's streams.
[[gnu::weak]] void lightloom_flush_streams();
}

namespace lightloom::cortex_m {

constinit rt::Executive executive;

namespace {

constexpr std::uint32_t line_count =
    board::alarm_line < hal::line_count ? hal::line_count : board::alarm_line + 1;

[[gnu::naked]] void on_nic_interrupt() {
  LIGHTLOOM_CALL_AND_PREEMPT(lightloom_preempt_for_nic, lightloom_handle_nic);
}

/// Discards its own exception frame, so that it returns through the original frame to the interrupted code.
[[gnu::naked]] void on_service_call() {
  asm volatile(
      "add sp, #40\n"
      "bx lr\n");
}

void initialise_globals() {
  const std::uint32_t* value = lightloom_data_image;
  std::uint32_t* global = lightloom_data;
  while (global < lightloom_data_end) *global++ = *value++;
  // node.ld pads the rest to 16 bytes, and it always holds the executive.
  do {
    global[0] = global[1] = global[2] = global[3] = 0;
    global += 4;
  } while (global < lightloom_bss_end);
  for (const auto* construct = lightloom_constructors; construct < lightloom_constructors_end; ++construct)
    (*construct)();
}

/// Sleeps until an interrupt has been handled. A masked interrupt still wakes the core, so the NIC's and the
/// alarm's are handled here, which saves two exception entries and returns.
[[gnu::always_inline]] inline void idle() {
  asm volatile("wfi" ::: "memory");
  [[maybe_unused]] const std::uint32_t pending = word(system_control_base, SystemRegister::set_pending);
  std::uint32_t frame = 0;
  if (board::has_nic && pending == interface_interrupt) [[likely]] {
    frame = static_cast<std::uint32_t>(lightloom_preempt_for_nic());
    if (frame == 0) frame = static_cast<std::uint32_t>(lightloom_handle_nic());
    word(system_control_base, SystemRegister::clear_pending) = pending;
  } else if (board::alarm_is_exact && pending == 1U << board::alarm_line &&
             lightloom_preempt_for_alarm != nullptr) {
    frame = static_cast<std::uint32_t>(lightloom_preempt_for_alarm());
  }
  // Any other interrupt is taken here.
  asm volatile("cpsie i" ::: "memory");
  if (frame != 0) [[likely]] {
    std::coroutine_handle<>::from_address(at<void>(frame)).resume();
  } else {
    asm volatile("isb");
  }
  asm volatile("cpsid i" ::: "memory");
}

[[noreturn]] void report_and_exit(const rt::Task& kernel) {
  if (lightloom_flush_streams != nullptr) lightloom_flush_streams();
  executive.check_deadlines();
  board::report(BoardRegister::frames_used, executive.arena().used_bytes());
  board::report(BoardRegister::worst_response, static_cast<std::uint32_t>(kernel.worst_response()));
  board::report(BoardRegister::exit, static_cast<std::uint32_t>(ExitCode::success));
  for (;;) asm volatile("wfi");
}

}  // namespace

extern "C" {

[[gnu::used]] std::uint64_t lightloom_preempt_for_nic() {
  const rt::Task* const interrupted = executive.executing();
  return preemption(interrupted, executive.preempt_for_nic());
}

[[gnu::used]] std::uint64_t lightloom_handle_nic() {
  const rt::Task* const interrupted = executive.executing();
  executive.handle_nic_interrupt();
  return preemption(interrupted, executive.preempt());
}

[[gnu::used]] void lightloom_dispatch(rt::Task* interrupted) { executive.dispatch_above(interrupted); }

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
  executive.initialise(port, hal::Memory(at<std::byte>(board::memory_address)), board::frames());
  rt::Task task(executive, firmware.name, rt::kernel_priority);
  executive.start(task, firmware.kernel(task));

  port.mask_interrupts();
  for (std::uint32_t line = 0; line < line_count; line += 4)
    word(address_of(SystemRegister::interrupt_priorities), line) = ~0U;
  word(system_control_base, SystemRegister::set_enable) =
      (board::has_nic ? interface_interrupt : 0) |
      (lightloom_on_alarm != nullptr ? 1U << board::alarm_line : 0);
  for (;; idle()) {
    executive.dispatch_or_idle();
    if (task.state() != rt::Task::State::blocked) report_and_exit(task);
  }
}
}

namespace {

using Handler = void (*)();

/// node.ld puts the initial stack pointer before this.
struct VectorTable {
  std::array<Handler, 7> reset_and_faults;
  std::uint32_t mark;
  std::array<Handler, 7> system_handlers;
  std::array<Handler, line_count> interrupts;
};
static_assert(offsetof(VectorTable, mark) + 4 == runtime_mark_address);

[[gnu::section(".vectors"), gnu::used]] constexpr VectorTable vectors = [] {
  VectorTable table{{lightloom_reset, NMI_Handler, HardFault_Handler, MemManage_Handler, BusFault_Handler,
                     UsageFault_Handler},
                    runtime_mark,
                    {nullptr, nullptr, on_service_call, nullptr, nullptr, PendSV_Handler, SysTick_Handler},
                    {}};
  for (std::uint32_t line = hal::first_user_line; line < hal::line_count; ++line)
    table.interrupts[line] = lightloom_on_user_interrupt;
  table.interrupts[hal::nic_line] = on_nic_interrupt;
  table.interrupts[board::alarm_line] = lightloom_on_alarm;
  return table;
}();

}  // namespace
}  // namespace lightloom::cortex_m

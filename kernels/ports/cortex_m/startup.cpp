// Reset, the vector table, and preemption on one stack.

#include <array>

#include "lightloom/kernels/ports/cortex_m/board.hpp"
#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::cortex_m {
namespace {

template <class T>
T* at(std::uint32_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): the address map is fixed.
}
volatile std::uint32_t& word(std::uint32_t address) { return *at<volatile std::uint32_t>(address); }
volatile std::uint32_t& word(hal::Register name) {
  return word(interface_base + static_cast<std::uint32_t>(name));
}
volatile std::uint32_t& word(BoardRegister name) {
  return word(board_base + static_cast<std::uint32_t>(name));
}
volatile std::uint32_t& word(SystemRegister name) {
  return word(system_control_base + static_cast<std::uint32_t>(name));
}

class CortexPort final : public hal::Port {
 public:
  std::uint32_t read(hal::Register source) override {
    const std::uint32_t value = word(source);
    asm volatile("" ::: "memory");  // A status read may signal that DMA has written memory.
    return value;
  }
  void write(hal::Register target, std::uint32_t value) override {
    asm volatile("" ::: "memory");  // A command may start DMA.
    word(target) = value;
  }
  hal::Cycles now() override {
    const hal::Cycles low = word(BoardRegister::cycles_low);
    return hal::Cycles{word(BoardRegister::cycles_high)} << 32 | low;
  }
  void set_alarm(hal::Cycles when) override {
    word(BoardRegister::alarm_low) = static_cast<std::uint32_t>(when);
    word(BoardRegister::alarm_high) = static_cast<std::uint32_t>(when >> 32);
  }
  void mask_interrupts() override { asm volatile("cpsid i" ::: "memory"); }
  void unmask_interrupts() override { asm volatile("cpsie i" ::: "memory"); }
};

/// Handlers take no arguments, so the port keeps this pointer in its only global.
[[gnu::section(".noinit")]] rt::Executive* active_executive;

void on_interrupt() {
  active_executive->handle_interrupt();
  word(SystemRegister::interrupt_control) = set_pend_sv;
}

[[noreturn]] void on_fault() {
  for (;;) asm volatile("bkpt 0");
}

[[noreturn]] void report_and_exit(rt::Executive& executive, const rt::Task& kernel) {
  std::uint32_t missed_deadlines = 0;
  ExitCode code = ExitCode::success;
  for (const rt::Task* task = executive.first_task(); task != nullptr; task = task->next()) {
    missed_deadlines += task->missed_deadlines();
    if (task->state() == rt::Task::State::out_of_frames) code = ExitCode::out_of_frames;
  }
  word(BoardRegister::frames_used) = executive.arena().used_bytes();
  word(BoardRegister::worst_response) = static_cast<std::uint32_t>(kernel.worst_response());
  word(BoardRegister::missed_deadlines) = missed_deadlines;
  word(BoardRegister::exit) = static_cast<std::uint32_t>(code);
  for (;;) asm volatile("wfi");
}

/// Returns to thread mode at lightloom_preempt, through a synthetic exception frame pushed on top of the real
/// one. Tasks must run in thread mode, or the next interrupt could not preempt them.
[[gnu::naked]] void on_pend_sv() {
  asm volatile(
      "cpsid i\n"
      "sub sp, #32\n"
      "ldr r0, =lightloom_preempt\n"
      "bic r0, #1\n"
      "mov r1, #0x01000000\n"
      "strd r0, r1, [sp, #24]\n"
      "bx lr\n");
}

/// Discards its own exception frame, so that it returns through the original frame to the interrupted code.
[[gnu::naked]] void on_service_call() {
  asm volatile(
      "add sp, #32\n"
      "bx lr\n");
}

}  // namespace

extern "C" {

[[gnu::used]] void lightloom_dispatch() { active_executive->dispatch(); }

[[gnu::naked, gnu::used]] void lightloom_preempt() {
  asm volatile(
      "bl lightloom_dispatch\n"
      "cpsie i\n"
      "svc 0\n");
}

[[noreturn]] void lightloom_reset() {
  CortexPort port;
  const std::span frames(at<std::byte>(memory_base + word(BoardRegister::frames_offset)),
                         std::size_t{word(BoardRegister::frames_bytes)});
  rt::Executive executive(port, hal::Memory(at<std::byte>(memory_base)), frames, hal::cortex_m3_costs);
  rt::Task task(executive, firmware.name, rt::kernel_priority);
  executive.start(task, firmware.kernel(task));

  port.mask_interrupts();
  active_executive = &executive;
  word(SystemRegister::set_enable) = interface_interrupt | alarm_interrupt;
  executive.dispatch();
  while (task.state() == rt::Task::State::blocked) {
    // A masked interrupt still wakes `wfi`, and is taken as soon as interrupts are unmasked.
    asm volatile("wfi\ncpsie i\nisb\ncpsid i" ::: "memory");
  }
  report_and_exit(executive, task);
}
}

namespace {

/// Exceptions 1 to 15, then the two interrupts. node.ld puts the stack pointer before them.
[[gnu::section(".vectors"), gnu::used]] constexpr std::array<void (*)(), 17> vectors{
    lightloom_reset, on_fault,   on_fault, on_fault,     on_fault,        on_fault,
    nullptr,         nullptr,    nullptr,  nullptr,      on_service_call, on_fault,
    nullptr,         on_pend_sv, on_fault, on_interrupt, on_interrupt};

}  // namespace
}  // namespace lightloom::cortex_m

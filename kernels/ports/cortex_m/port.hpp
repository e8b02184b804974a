#pragma once

#include "lightloom/kernels/hal/port.hpp"

#ifdef LIGHTLOOM_BOARD_HEADER
#include LIGHTLOOM_BOARD_HEADER
#else
#include "lightloom/kernels/ports/cortex_m/boards/node.hpp"
#endif

namespace lightloom::cortex_m {

class Port final : public hal::Port {
 public:
  static constexpr bool alarm_is_exact = board::alarm_is_exact;
  // Naming a symbol makes the linker take its file from the archive.
  [[gnu::always_inline]] static void link_alarm_handler() { asm(".globl lightloom_on_alarm"); }
  [[gnu::always_inline]] static void link_user_handler() { asm(".globl lightloom_on_user_interrupt"); }

  [[gnu::always_inline]] std::uint32_t read(hal::Register source) override {
    if constexpr (!board::has_nic) return 0;
    const std::uint32_t value = word(interface_base, source);
    // Reading the other registers may show that DMA has written memory.
    if (static_cast<std::uint32_t>(source) >= hal::first_message_register) asm volatile("" ::: "memory");
    return value;
  }
  [[gnu::always_inline]] void write(hal::Register target, std::uint32_t value) override {
    // These two may start DMA.
    if (target == hal::Register::command || target == hal::Register::slot_control)
      asm volatile("" ::: "memory");
    if constexpr (board::has_nic) word(interface_base, target) = value;
  }

  [[gnu::always_inline]] hal::Cycles now() override { return board::now(); }
  [[gnu::always_inline]] void set_alarm(hal::Cycles when) override { board::set_alarm(when); }
  [[gnu::always_inline]] void mask_interrupts() override { asm volatile("cpsid i" ::: "memory"); }
  [[gnu::always_inline]] void unmask_interrupts() override { asm volatile("cpsie i" ::: "memory"); }

  void enable_line(std::uint32_t line, bool enabled) override {
    const SystemRegister target = enabled ? SystemRegister::set_enable : SystemRegister::clear_enable;
    word(system_control_base, target) = 1U << line;
  }
  void trigger_line(std::uint32_t line) override {
    word(system_control_base, SystemRegister::trigger_interrupt) = line;
    asm volatile("dsb\nisb" ::: "memory");
  }

  [[gnu::always_inline]] void task_switched(const char* name) override {
    board::report(BoardRegister::running_task, reinterpret_cast<std::uintptr_t>(name));
  }
  void deadline_missed(const char* name, hal::Cycles /*deadline*/) override {
    board::report(BoardRegister::late_task, reinterpret_cast<std::uintptr_t>(name));
  }
  void out_of_frames(const char* /*name*/) override {
    board::report(BoardRegister::exit, static_cast<std::uint32_t>(ExitCode::out_of_frames));
  }
};

}  // namespace lightloom::cortex_m

#ifdef LIGHTLOOM_PORT_HEADER
namespace lightloom::rt {
using Port = cortex_m::Port;
}
#endif

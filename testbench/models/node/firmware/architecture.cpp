#include "lightloom/testbench/models/node/firmware/architecture.hpp"

#include <array>

#include "lightloom/kernels/ports/cortex_m/address_map.hpp"
#include "lightloom/kernels/ports/cortex_m/registers.hpp"
#include "lightloom/testbench/models/node/firmware/check.hpp"

namespace lightloom::testbench {
namespace {

using namespace cortex_m;
using enum SystemRegister;

// Bits of CFSR and HFSR.
constexpr std::uint32_t precise_bus_error = 0x8200;
constexpr std::uint32_t undefined_instruction = 1U << 16;
constexpr std::uint32_t unaligned = 1U << 24;
constexpr std::uint32_t divide_by_zero = 1U << 25;
constexpr std::uint32_t forced = 1U << 30;

constexpr std::uint32_t low_line = 4;
constexpr std::uint32_t high_line = 5;

volatile std::uint32_t& system(SystemRegister name, std::uint32_t offset = 0) {
  return word(address_of(name), offset);
}

alignas(256) std::array<void (*)(), 48> vectors;
alignas(8) std::array<std::uint32_t, 64> process_stack;
EventOrder order;
void (*in_low_handler)();

struct Seen {
  std::uint32_t exception, status, hard_status, address, exc_return, stack;
} volatile seen;

void trigger(std::uint32_t line) {
  system(trigger_interrupt) = line;
  asm volatile("dsb; isb" ::: "memory");
}

void on_low_line() {
  order.mark('L');
  if (in_low_handler != nullptr) in_low_handler();
  order.mark('l');
}
void on_high_line() { order.mark('H'); }

/// Records a fault or a service call. Every faulting instruction here has 32 bits, and is skipped.
[[gnu::used]] void on_exception(std::uint32_t* frame, std::uint32_t exc_return) asm("on_exception");
void on_exception(std::uint32_t* frame, std::uint32_t exc_return) {
  seen.exception = system(interrupt_control) & 0x1ff;
  seen.status = system(fault_status);
  seen.hard_status = system(hard_fault_status);
  seen.address = system(bus_fault_address);
  seen.exc_return = exc_return;
  seen.stack = reinterpret_cast<std::uintptr_t>(frame);
  system(fault_status) = seen.status;
  system(hard_fault_status) = seen.hard_status;
  if (seen.status != 0) {
    frame[6] += 4;
  } else {
    asm volatile("msr control, %0" : : "r"(0));  // A service call restores privilege.
  }
}

[[gnu::naked]] void enter_exception() {
  asm volatile("tst lr, #4; ite eq; mrseq r0, msp; mrsne r0, psp; mov r1, lr; b on_exception");
}

bool faulted(std::uint32_t exception, std::uint32_t status) {
  const bool same = seen.exception == exception && seen.status == status;
  seen.exception = 0;
  seen.status = 0;
  return same;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): asm takes only a bare string literal.
#define EXECUTE(text, address) asm volatile(text : : "r"(address) : "r2", "r3", "cc", "memory")

void check_faults() {
  std::array<std::uint32_t, 4> words{};
  std::byte* const odd = reinterpret_cast<std::byte*>(words.data()) + 2;
  EXECUTE("ldrd r2, r3, [%0]", odd);
  check(seen.hard_status == forced && faulted(3, unaligned), "a disabled UsageFault escalates to HardFault");
  system(handler_control) = 7U << 16;
  EXECUTE("ldrd r2, r3, [%0]", odd);
  check(faulted(6, unaligned), "an unaligned ldrd faults");
  EXECUTE("ldm.w %0, {r2, r3}", odd);
  check(faulted(6, unaligned), "an unaligned ldm faults");
  EXECUTE("movs r2, #1; stm.w %0, {r2, r3}", odd);
  check(faulted(6, unaligned) && words[0] == 0, "an unaligned stm faults, and stores nothing");
  EXECUTE("ldrex r2, [%0]", odd);
  check(faulted(6, unaligned), "an unaligned ldrex faults");
  EXECUTE("ldr.w r2, [%0]", odd);
  check(faulted(0, 0), "an unaligned ldr does not fault");
  EXECUTE("udf.w #0", 0);
  check(faulted(6, undefined_instruction), "an undefined instruction faults");
  EXECUTE("yield.w; sev; wfe.w; movs r2, #0; udiv r3, r3, r2", 0);
  check(faulted(0, 0), "yield.w, wfe.w and a division by zero are valid");

  const std::uint32_t usual = system(configuration);
  system(configuration) = usual | 1U << 4;
  EXECUTE("isb; movs r2, #0; udiv r3, r3, r2", 0);
  system(configuration) = usual;
  check(faulted(6, divide_by_zero), "DIV_0_TRP makes a division by zero fault");

  EXECUTE("ldr.w r2, [%0]", 0x9000'0000);
  check(seen.address == 0x9000'0000 && faulted(5, precise_bus_error), "a read of no memory is a BusFault");
}

void check_privilege_and_stacks() {
  std::uint32_t* const top = process_stack.data() + process_stack.size();
  std::uint32_t stack_after = 0;
  asm volatile(
      "msr psp, %1; movs r2, #2; msr control, r2; isb; svc 0; mov %0, sp; movs r2, #0; msr control, r2; isb"
      : "=r"(stack_after)
      : "r"(top - 1)
      : "r2", "cc", "memory");
  check(seen.exc_return == 0xffff'fffd && seen.stack == reinterpret_cast<std::uintptr_t>(top - 10) &&
            stack_after == reinterpret_cast<std::uintptr_t>(top - 1) && faulted(11, 0),
        "an exception uses the process stack, and aligns it");

  std::uint32_t status = 0;
  asm volatile(
      "movs r2, #3; msr control, r2; isb; str.w r2, [%1]; ldr %0, [%2]; cpsid i; svc 0; movs r2, #0; msr "
      "control, r2; isb"
      : "=&r"(status)
      : "r"(&system(set_enable)), "r"(&seen.status)
      : "r2", "cc", "memory");
  check(status == precise_bus_error, "an unprivileged write to the NVIC faults");
  check(faulted(11, 0), "unprivileged code cannot mask interrupts");
}

void check_priorities() {
  auto* const priorities = at<volatile std::uint8_t>(address_of(interrupt_priorities));
  priorities[low_line] = 0x80;
  priorities[high_line] = 0x40;
  system(set_enable) = 1U << low_line | 1U << high_line;
  in_low_handler = [] { trigger(high_line); };
  trigger(low_line);
  check(order.was("LHl"), "a more urgent interrupt nests");
  system(application_control) = 0x05fa'0700;
  trigger(low_line);
  system(application_control) = 0x05fa'0000;
  check(order.was("LlH"), "a subpriority does not preempt");

  in_low_handler = nullptr;
  asm volatile("msr basepri, %0" : : "r"(0x80) : "memory");
  trigger(low_line);
  trigger(high_line);
  order.mark('-');
  asm volatile("msr basepri, %0; isb" : : "r"(0) : "memory");
  check(order.was("H-Ll"), "BASEPRI holds back only the less urgent interrupt");

  asm volatile("cpsid i" ::: "memory");
  trigger(low_line);
  trigger(high_line);
  asm volatile("wfi" ::: "memory");
  order.mark('-');
  asm volatile("cpsie i; isb" ::: "memory");
  check(order.was("-HLl"), "masked interrupts wake wfi, and are then taken by priority");

  in_low_handler = [] { asm volatile("cpsid f"); };
  trigger(low_line);
  in_low_handler = nullptr;
  std::uint32_t faultmask = 1;
  asm volatile("mrs %0, faultmask" : "=r"(faultmask));
  check(faultmask == 0 && order.was("Ll"), "exception return clears FAULTMASK");
}

void check_exclusives() {
  std::uint32_t value = 1;
  std::uint32_t failed = 0;
  asm volatile("ldrex r2, [%1]; svc 0; adds r2, #1; strex %0, r2, [%1]"
               : "=&r"(failed)
               : "r"(&value)
               : "r2", "cc", "memory");
  check(failed == 1 && value == 1, "an exception makes strex fail");
  asm volatile("ldrex r2, [%1]; adds r2, #1; strex %0, r2, [%1]"
               : "=&r"(failed)
               : "r"(&value)
               : "r2", "cc", "memory");
  check(failed == 0 && value == 2, "strex succeeds without one");
}

void check_sys_tick() {
  constexpr std::uint32_t count_flag = 1U << 16;
  vectors[15] = [] { order.mark('T'); };
  system(sys_tick, 4) = 9999;
  system(sys_tick, 8) = 0;
  system(sys_tick) = 0b111;
  asm volatile("wfi; wfi; wfi" ::: "memory");
  const bool has_counted = (system(sys_tick) & count_flag) != 0;
  const bool flag_cleared = (system(sys_tick) & count_flag) == 0;
  const std::uint32_t value = system(sys_tick, 8);
  system(sys_tick) = 0b100;
  check(order.was("TTT") && value > 9000 && value < 9999, "SysTick interrupts and reloads");
  check(has_counted && flag_cleared, "reading SysTick clears COUNTFLAG");
}

}  // namespace

rt::Routine check_architecture(rt::Task& /*task*/) {
  for (const std::size_t exception : {3, 4, 5, 6, 11}) vectors[exception] = enter_exception;
  vectors[16 + low_line] = on_low_line;
  vectors[16 + high_line] = on_high_line;
  system(vector_table) = reinterpret_cast<std::uintptr_t>(vectors.data());
  asm volatile("dsb" ::: "memory");
  check_faults();
  check_privilege_and_stacks();
  check_priorities();
  check_exclusives();
  check_sys_tick();
  system(vector_table) = 0;
  co_return;
}

}  // namespace lightloom::testbench

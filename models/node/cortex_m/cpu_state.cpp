// The core's registers and memory, and exception entry and return as in section B1.5 of the ARMv7-M
// Architecture Reference Manual.

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <unicorn/unicorn.h>

#include "lightloom/models/node/cortex_m/cpu.hpp"
#include "lightloom/models/node/cortex_m/unicorn_core.hpp"

namespace lightloom::cortex_m {
namespace {

/// The values of EXC_RETURN.
constexpr std::uint32_t return_to_handler = 0xffff'fff1;
constexpr std::uint32_t return_to_main_stack = 0xffff'fff9;
constexpr std::uint32_t return_to_process_stack = 0xffff'fffd;

/// Bits of the CONTROL register.
constexpr std::uint32_t unprivileged = 1U << 0;
constexpr std::uint32_t process_stack = 1U << 1;

/// The registers that exception entry pushes, from the lowest address up.
constexpr std::array stacked_registers{UC_ARM_REG_R0,  UC_ARM_REG_R1, UC_ARM_REG_R2, UC_ARM_REG_R3,
                                       UC_ARM_REG_R12, UC_ARM_REG_LR, UC_ARM_REG_PC, UC_ARM_REG_XPSR};
using ExceptionFrame = std::array<std::uint32_t, stacked_registers.size()>;

}  // namespace

std::uint32_t Cpu::handler_of(std::uint32_t exception_number) const {
  const auto vector = peek<std::uint32_t>(settings_.vector_table + 4 * exception_number);
  return (vector & 1) != 0 && vector < flash_.size() ? vector : 0;
}

void Cpu::enter_exception(std::uint32_t number) {
  const std::uint32_t handler = handler_of(number);
  if (handler == 0) {
    return fail(fmt::format("exception {} has no handler: its vector is {:#010x}", number,
                            peek<std::uint32_t>(settings_.vector_table + 4 * number)));
  }
  clear_exclusive_monitor();

  ExceptionFrame frame;
  std::ranges::transform(stacked_registers, frame.begin(), [this](int name) { return get(name); });
  const std::uint32_t stack = get(UC_ARM_REG_SP);
  const std::uint32_t padding = settings_.aligns_stack ? stack % 8 : 0;
  if (padding != 0) frame.back() |= xpsr_bits::stack_was_padded;
  const std::uint32_t frame_address = stack - padding - std::uint32_t{sizeof frame};
  if (!write_memory(frame_address, std::as_bytes(std::span(frame))))
    return fail(fmt::format("exception {} cannot push its stack frame at {:#010x}", number, frame_address));
  set(UC_ARM_REG_SP, frame_address);

  const std::uint32_t control = get(UC_ARM_REG_CONTROL);
  const bool on_process_stack = (control & process_stack) != 0;
  set(UC_ARM_REG_LR, in_handler()       ? return_to_handler
                     : on_process_stack ? return_to_process_stack
                                        : return_to_main_stack);
  if (on_process_stack) set_control(control & ~process_stack);
  set(UC_ARM_REG_PC, handler);
  set_mode(xpsr_bits::thumb | number);
}

void Cpu::return_from_exception() {
  const std::uint32_t target = get(UC_ARM_REG_PC) | 1;
  if (target != return_to_handler && target != return_to_main_stack && target != return_to_process_stack)
    return fail(fmt::format("it returned with the reserved EXC_RETURN value {:#010x}", target));
  const bool to_process_stack = target == return_to_process_stack;
  const std::uint32_t frame_address = get(to_process_stack ? UC_ARM_REG_PSP : UC_ARM_REG_SP);
  ExceptionFrame frame;
  if (!read_memory(frame_address, std::as_writable_bytes(std::span(frame))))
    return fail(fmt::format("it returned from an exception with its stack at {:#010x}", frame_address));
  if (((frame.back() & xpsr_bits::exception_number) != 0) != (target == return_to_handler))
    return fail(fmt::format("it returned with EXC_RETURN {:#010x}, but the stacked xPSR is {:#010x}", target,
                            frame.back()));

  clear_exclusive_monitor();
  if (exception_number_ != exception::nmi && std::exchange(masks_.faultmask, false))
    set(UC_ARM_REG_FAULTMASK, 0);
  if (to_process_stack) set_control(get(UC_ARM_REG_CONTROL) | process_stack);
  for (std::size_t index = 0; index + 1 < frame.size(); ++index) set(stacked_registers[index], frame[index]);
  // xPSR is restored after the PC, because writing the PC overwrites its Thumb bit.
  set_mode(frame.back() & ~xpsr_bits::stack_was_padded);
  const bool padded = (frame.back() & xpsr_bits::stack_was_padded) != 0;
  set(UC_ARM_REG_SP, frame_address + std::uint32_t{sizeof frame} + (padded ? 4 : 0));
}

/// Unicorn accepts a new stack selection only in privileged thread mode, so this passes through that state.
/// It leaves the core in thread mode.
void Cpu::set_control(std::uint32_t value) {
  if ((get(UC_ARM_REG_CONTROL) & unprivileged) != 0) {
    set(UC_ARM_REG_IPSR, exception::nmi);
    set(UC_ARM_REG_CONTROL, 0);
  }
  set(UC_ARM_REG_IPSR, 0);
  set(UC_ARM_REG_CONTROL, value);
}

void Cpu::set_mode(std::uint32_t xpsr_value) {
  set(UC_ARM_REG_XPSR, xpsr_value);
  // Only this write makes Unicorn recompute the mode and privilege under which it translates code.
  set(UC_ARM_REG_APSR_NZCV, xpsr_value);
  exception_number_ = xpsr_value & xpsr_bits::exception_number;
}

void Cpu::read_masks() {
  // Unprivileged code reads the masks as 0, and cannot have changed them.
  if (!is_privileged()) return;
  masks_ = {get(UC_ARM_REG_PRIMASK) != 0, get(UC_ARM_REG_FAULTMASK) != 0,
            static_cast<std::uint8_t>(get(UC_ARM_REG_BASEPRI))};
}

void Cpu::clear_exclusive_monitor() {
  if (!std::exchange(monitor_may_be_set_, false)) return;
  constexpr std::array<std::uint16_t, 3> clrex_and_loop{0xf3bf, 0x8f2f, 0xe7fe};
  // Mapping fails, harmlessly, once the page is there.
  if (uc_mem_map(engine_.get(), clrex_routine, page_bytes, UC_PROT_EXEC) == UC_ERR_OK)
    uc_mem_write(engine_.get(), clrex_routine, clrex_and_loop.data(), sizeof clrex_and_loop);
  const Registers saved = registers();
  set(UC_ARM_REG_EPSR, xpsr_bits::thumb);
  uc_emu_start(engine_.get(), clrex_routine | 1, 0, 0, 0);
  set(UC_ARM_REG_PC, saved[pc]);
  set(UC_ARM_REG_EPSR, saved[xpsr]);
}

bool Cpu::is_privileged() const { return in_handler() || (get(UC_ARM_REG_CONTROL) & unprivileged) == 0; }

Cpu::Registers Cpu::registers() const {
  Registers values;
  std::ranges::transform(unicorn_registers, values.begin(), [this](int name) { return get(name); });
  return values;
}

void Cpu::set_register(std::size_t index, std::uint32_t value) {
  // Bit 0 keeps the core in Thumb state. Of xPSR, only the flags can be written.
  if (index == xpsr) return set(UC_ARM_REG_APSR, value);
  set(unicorn_registers.at(index), index == pc ? value | 1 : value);
}

/// Returns the memory from `address` to the end of its region.
std::span<std::byte> Cpu::memory_at(std::uint32_t address, bool for_writing) const {
  if (address < flash_.size() && !for_writing) return flash_.subspan(address);
  if (address - sram_base < sram_.size()) return sram_.subspan(address - sram_base);
  if (address - memory_base < memory_.size()) return memory_.subspan(address - memory_base);
  return {};
}

bool Cpu::read_memory(std::uint32_t address, std::span<std::byte> into) const {
  const std::span<const std::byte> source = memory_at(address, false);
  if (source.size() < into.size()) return false;
  std::ranges::copy(source.first(into.size()), into.begin());
  return true;
}

bool Cpu::write_memory(std::uint32_t address, std::span<const std::byte> from) {
  const std::span<std::byte> target = memory_at(address, true);
  if (target.size() < from.size()) return false;
  std::ranges::copy(from, target.begin());
  return true;
}

std::string Cpu::read_string(std::uint32_t address) const {
  const std::span<const std::byte> source = memory_at(address, false);
  const auto length = static_cast<std::size_t>(std::ranges::find(source, std::byte{0}) - source.begin());
  return {reinterpret_cast<const char*>(source.data()), length};
}

std::size_t Cpu::stack_bytes() const {
  const std::span<const std::byte> below_top =
      sram_.first(std::min<std::size_t>(peek<std::uint32_t>(0) - sram_base, sram_.size()));
  // A stack frame may leave some bytes unwritten, so only a long run of the fill pattern marks the end.
  constexpr std::size_t gap = 1024;
  return static_cast<std::size_t>(std::search_n(below_top.rbegin(), below_top.rend(), gap, unused_sram) -
                                  below_top.rbegin());
}

std::uint32_t Cpu::get(int name) const {
  std::uint32_t value = 0;
  uc_reg_read(engine_.get(), name, &value);
  return value;
}

void Cpu::set(int name, std::uint32_t value) { uc_reg_write(engine_.get(), name, &value); }

}  // namespace lightloom::cortex_m

// The register layouts are those of chapters B3 and C1 of the ARMv7-M Architecture Reference Manual.

#include "lightloom/models/node/cortex_m/system_control.hpp"

#include <array>
#include <bit>
#include <utility>

namespace lightloom::cortex_m {
namespace {

constexpr std::uint32_t cortex_m3_r2p1 = 0x412f'c231;
constexpr std::uint32_t forced_hard_fault = 1U << 30;
constexpr std::uint32_t sys_tick_bytes = 16;
constexpr std::uint32_t cycle_counter_control = cycle_counter_base;
constexpr std::uint32_t cycle_counter_value = cycle_counter_base + 4;

/// A register's bit that stands for one exception.
struct ExceptionBit {
  std::uint32_t position;
  std::uint32_t exception;
};
using ExceptionBits = std::span<const ExceptionBit>;

constexpr std::array<ExceptionBit, 3> icsr_set_pending{
    {{26, exception::sys_tick}, {28, exception::pend_sv}, {31, exception::nmi}}};
constexpr std::array<ExceptionBit, 2> icsr_clear_pending{
    {{25, exception::sys_tick}, {27, exception::pend_sv}}};
constexpr std::array<ExceptionBit, 3> shcsr_enabled{
    {{16, exception::memory_management}, {17, exception::bus_fault}, {18, exception::usage_fault}}};
constexpr std::array<ExceptionBit, 6> shcsr_active{{{0, exception::memory_management},
                                                    {1, exception::bus_fault},
                                                    {3, exception::usage_fault},
                                                    {7, exception::service_call},
                                                    {10, exception::pend_sv},
                                                    {11, exception::sys_tick}}};

std::uint32_t to_register(Nvic::Mask exceptions, ExceptionBits bits) {
  std::uint32_t value = 0;
  for (const auto& [position, number] : bits)
    value |= static_cast<std::uint32_t>(exceptions >> number & 1) << position;
  return value;
}

Nvic::Mask to_exceptions(std::uint32_t value, ExceptionBits bits) {
  Nvic::Mask exceptions = 0;
  for (const auto& [position, number] : bits) exceptions |= Nvic::Mask{value >> position & 1} << number;
  return exceptions;
}

std::uint32_t interrupts_in(Nvic::Mask exceptions) {
  return static_cast<std::uint32_t>(exceptions >> exception::first_interrupt);
}

/// The exception whose priority is the byte at `address`; 0 if there is none.
std::uint32_t priority_owner(std::uint32_t address) {
  const std::uint32_t interrupt = address - address_of(SystemRegister::interrupt_priorities);
  const std::uint32_t handler = address - address_of(SystemRegister::handler_priorities);
  if (interrupt < exception::count - exception::first_interrupt)
    return exception::first_interrupt + interrupt;
  return handler < exception::first_interrupt - exception::memory_management
             ? exception::memory_management + handler
             : 0;
}

}  // namespace

std::optional<std::uint32_t> SystemControl::read(std::uint32_t address, hal::Cycles now) {
  if (const std::uint32_t offset = address - address_of(SystemRegister::sys_tick); offset < sys_tick_bytes)
    return sys_tick.read(offset, now);
  if (const std::uint32_t first = priority_owner(address); first != 0) {
    std::uint32_t value = 0;
    for (std::uint32_t index = 0; index < 4; ++index)
      value |= std::uint32_t{nvic.priorities[first + index]} << 8 * index;
    return value;
  }
  if (address == cycle_counter_control) return counts_cycles_ ? 1 : 0;
  if (address == cycle_counter_value) return cycle_count(now);
  return read(SystemRegister{address - system_control_base});
}

bool SystemControl::write(std::uint32_t address, std::uint32_t value, hal::Cycles now) {
  if (const std::uint32_t offset = address - address_of(SystemRegister::sys_tick); offset < sys_tick_bytes)
    return sys_tick.write(offset, value, now);
  if (address != cycle_counter_control && address != cycle_counter_value)
    return write_part(address, value, 4) || write(SystemRegister{address - system_control_base}, value);
  counted_cycles_ = address == cycle_counter_value ? value : cycle_count(now);
  counted_until_ = now;
  if (address == cycle_counter_control) counts_cycles_ = (value & 1) != 0;
  return true;
}

bool SystemControl::write_part(std::uint32_t address, std::uint32_t value, unsigned bytes) {
  if ((address & ~3U) == address_of(SystemRegister::fault_status)) {
    fault_status_ &= ~(value << 8 * (address % 4));
    return true;
  }
  const std::uint32_t first = priority_owner(address);
  for (std::uint32_t index = 0; first != 0 && index < bytes; ++index)
    nvic.priorities[first + index] = static_cast<std::uint8_t>(value >> 8 * index);
  return first != 0;
}

std::optional<std::uint32_t> SystemControl::read(SystemRegister source) const {
  using enum SystemRegister;
  switch (source) {
    case controller_type:
    case mpu_type:
      return 0;  // There are 32 interrupts, and no MPU.
    case set_enable:
    case clear_enable:
      return interrupts_in(nvic.enabled);
    case set_pending:
    case clear_pending:
      return interrupts_in(nvic.pending());
    case active:
      return interrupts_in(nvic.active());
    case cpu_id:
      return cortex_m3_r2p1;
    case interrupt_control:
      return interrupt_state();
    case vector_table:
      return cpu_.settings().vector_table;
    case application_control:
      return 0xfa05'0000 | nvic.priority_grouping << 8;
    case sleep_control:
      return sleep_control_;
    case configuration:
      return configuration_;
    case handler_control:
      return to_register(nvic.enabled, shcsr_enabled) | to_register(nvic.active(), shcsr_active);
    case fault_status:
      return fault_status_;
    case hard_fault_status:
      return hard_fault_status_;
    case memory_fault_address:
    case bus_fault_address:
      return fault_address_;
    case debug_control:
      return debug_control_;
    default:
      return std::nullopt;
  }
}

bool SystemControl::write(SystemRegister target, std::uint32_t value) {
  using enum SystemRegister;
  const Nvic::Mask interrupts = Nvic::Mask{value} << exception::first_interrupt;
  switch (target) {
    case set_enable:
      nvic.enabled |= interrupts;
      return true;
    case clear_enable:
      nvic.enabled &= ~interrupts;
      return true;
    case set_pending:
      nvic.set_pending(interrupts);
      return true;
    case clear_pending:
      nvic.clear_pending(interrupts);
      return true;
    case trigger_interrupt:
      if (value < exception::count - exception::first_interrupt)
        nvic.set_pending(Nvic::bit(exception::first_interrupt + value));
      return true;
    case interrupt_control:
      nvic.clear_pending(to_exceptions(value, icsr_clear_pending));
      nvic.set_pending(to_exceptions(value, icsr_set_pending));
      return true;
    case vector_table:
      cpu_.settings().vector_table = value & ~0x7fU;
      return true;
    case application_control:
      // A write without the key is ignored. The low bits request a reset, which is not modelled.
      if (value >> 16 == 0x05fa) nvic.priority_grouping = value >> 8 & 7;
      return value >> 16 != 0x05fa || (value & 7) == 0;
    case sleep_control:
      sleep_control_ = value & 0x16;
      return true;
    case configuration:
      configure(value);
      return true;
    case handler_control:
      nvic.enabled =
          (nvic.enabled & ~to_exceptions(~0U, shcsr_enabled)) | to_exceptions(value, shcsr_enabled);
      return true;
    case hard_fault_status:
      hard_fault_status_ &= ~value;
      return true;
    case debug_control:
      debug_control_ = value;
      return true;
    default:
      return false;
  }
}

std::uint32_t SystemControl::interrupt_state() const {
  const std::uint32_t returns_to_base = std::popcount(nvic.active()) <= 1 ? 1U << 11 : 0;
  const std::uint32_t interrupt_is_pending = interrupts_in(nvic.pending()) != 0 ? 1U << 22 : 0;
  return cpu_.exception_number() | returns_to_base | nvic.highest_pending() << 12 | interrupt_is_pending |
         to_register(nvic.pending(), icsr_set_pending);
}

void SystemControl::configure(std::uint32_t value) {
  configuration_ = value & 0x31b;
  CoreSettings& settings = cpu_.settings();
  settings.anyone_may_trigger = (value & 1U << 1) != 0;
  settings.traps_unaligned = (value & 1U << 3) != 0;
  settings.traps_divide_by_zero = (value & 1U << 4) != 0;
  settings.aligns_stack = (value & 1U << 9) != 0;
}

std::uint32_t SystemControl::cycle_count(hal::Cycles now) const {
  return counted_cycles_ + (counts_cycles_ ? static_cast<std::uint32_t>(now - counted_until_) : 0);
}

bool SystemControl::sleeps_on_exit() const { return (sleep_control_ & 1U << 1) != 0; }

std::uint32_t SystemControl::raise(const Cpu::Fault& fault) {
  fault_status_ |= fault.status;
  if (fault.status == fault_status::data_bus_error) fault_address_ = fault.data_address;
  // The status register has one byte for MemManage, one for BusFault, and the rest for UsageFault.
  return escalate(fault.status <= 0xff     ? exception::memory_management
                  : fault.status <= 0xffff ? exception::bus_fault
                                           : exception::usage_fault);
}

std::uint32_t SystemControl::escalate(std::uint32_t number) {
  if ((nvic.enabled & Nvic::bit(number)) != 0 && nvic.preempts(number, cpu_.masks())) return number;
  hard_fault_status_ |= forced_hard_fault;
  return nvic.preempts(exception::hard_fault, cpu_.masks()) ? exception::hard_fault : 0;
}

}  // namespace lightloom::cortex_m

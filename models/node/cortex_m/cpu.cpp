// The core's execution of instructions. cpu_state.cpp has its registers, memory and exceptions.

#include "lightloom/models/node/cortex_m/cpu.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <unicorn/unicorn.h>

#include "lightloom/models/node/cortex_m/unicorn_core.hpp"

namespace lightloom::cortex_m {
namespace {

constexpr std::uint32_t first_exception_return = 0xffff'fff0;
constexpr std::uint16_t semihosting_call = 0xbeab;  // bkpt 0xab

/// QEMU's exception numbers, which Unicorn passes to the interrupt hook.
namespace trap {
constexpr std::uint32_t service_call = 2;
constexpr std::uint32_t prefetch_abort = 3;
constexpr std::uint32_t breakpoint = 7;
constexpr std::uint32_t exception_return = 8;
constexpr std::uint32_t no_coprocessor = 17;
}  // namespace trap

/// The default memory map forbids execution in the peripheral, device and system regions.
bool is_execute_never(std::uint32_t address) {
  return (address >= interface_base && address < memory_base) || address >= 0xa000'0000;
}

void require(uc_err error) {
  if (error == UC_ERR_NOMEM) throw std::bad_alloc();
  if (error != UC_ERR_OK) throw std::runtime_error(std::string("Unicorn: ") + uc_strerror(error));
}

}  // namespace

struct Cpu::Hooks {
  [[gnu::flatten]] static void instruction(uc_engine* /*engine*/, std::uint64_t address,
                                           std::uint32_t /*bytes*/, void* cpu) {
    static_cast<Cpu*>(cpu)->before_instruction(static_cast<std::uint32_t>(address));
  }

  [[gnu::flatten]] static void access(uc_engine* /*engine*/, uc_mem_type /*type*/, std::uint64_t address,
                                      int bytes, std::int64_t /*value*/, void* cpu) {
    static_cast<Cpu*>(cpu)->before_access(static_cast<std::uint32_t>(address), bytes);
  }

  static void trapped(uc_engine* /*engine*/, std::uint32_t number, void* self) {
    Cpu& cpu = *static_cast<Cpu*>(self);
    if (number == trap::service_call) return cpu.stop(Stop::calls_service);
    if (number == trap::prefetch_abort || number == trap::exception_return) {
      const std::uint32_t target = cpu.get(UC_ARM_REG_PC);
      return cpu.in_handler() && target >= first_exception_return ? cpu.stop(Stop::returns)
                                                                  : cpu.fail_to_fetch(target);
    }
    if (number == trap::breakpoint) {
      return cpu.peek<std::uint16_t>(cpu.address_) == semihosting_call ? cpu.stop(Stop::calls_host)
                                                                       : cpu.fail("it hit a breakpoint");
    }
    if (number == trap::no_coprocessor)
      return cpu.fail("it used a coprocessor, and a Cortex-M3 has none", fault_status::no_coprocessor);
    cpu.fail(fmt::format("it raised processor exception {}", number));
  }

  [[gnu::flatten]] static bool bad_access(uc_engine* /*engine*/, uc_mem_type type, std::uint64_t wide_address,
                                          int bytes, std::int64_t value, void* self) {
    Cpu& cpu = *static_cast<Cpu*>(self);
    const auto address = static_cast<std::uint32_t>(wide_address);
    if (type == UC_MEM_WRITE_PROT && cpu.store_in_ram(address, static_cast<std::size_t>(bytes), value))
      return true;
    return report_bad_access(cpu, type, address);
  }

  [[gnu::noinline]] static bool report_bad_access(Cpu& cpu, uc_mem_type type, std::uint32_t address) {
    if (type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT) {
      cpu.fail_to_fetch(address);
    } else if (type == UC_MEM_WRITE_PROT) {
      cpu.fail(fmt::format("it wrote to flash at {:#010x}", address), fault_status::data_bus_error, address);
    } else {
      const std::uint32_t stack = cpu.get(UC_ARM_REG_SP);
      const bool overflow = address < sram_base && stack < sram_base + 64 && address + 64 >= stack;
      cpu.fail(fmt::format("it {} {:#010x}, where there is no memory{}",
                           type == UC_MEM_WRITE_UNMAPPED ? "wrote to" : "read", address,
                           overflow ? ": the stack has overflowed" : ""),
               fault_status::data_bus_error, address);
    }
    return false;
  }

  static std::uint64_t read(uc_engine* /*engine*/, std::uint64_t offset, unsigned bytes, void* page) {
    const auto [cpu, base] = *static_cast<DevicePage*>(page);
    return cpu->access_device(base + static_cast<std::uint32_t>(offset), bytes, std::nullopt);
  }

  static void write(uc_engine* /*engine*/, std::uint64_t offset, unsigned bytes, std::uint64_t value,
                    void* page) {
    const auto [cpu, base] = *static_cast<DevicePage*>(page);
    cpu->access_device(base + static_cast<std::uint32_t>(offset), bytes, static_cast<std::uint32_t>(value));
  }

  template <class Function>
  static void add(Cpu& cpu, int type, Function* function) {
    uc_hook hook = 0;
    require(uc_hook_add(cpu.engine_.get(), &hook, type, reinterpret_cast<void*>(function), &cpu, 1, 0));
  }
};

void Cpu::Close::operator()(uc_struct* engine) const { uc_close(engine); }

Cpu::Cpu(std::span<std::byte> flash, std::span<std::byte> memory, Devices& devices, hal::FetchTiming timing)
    : flash_(flash),
      sram_storage_(sram_bytes, unused_sram),
      sram_(sram_storage_),
      memory_(memory),
      devices_(devices),
      device_pages_{{{this, interface_base},
                     {this, board_base},
                     {this, cycle_counter_base},
                     {this, system_control_base}}},
      pipeline_(timing),
      before_instruction_(timing) {
  // UC_MODE_MCLASS would override the model with a Cortex-M33.
  uc_engine* engine = nullptr;
  require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine));
  engine_.reset(engine);
  require(uc_ctl_set_cpu_model(engine, UC_CPU_ARM_CORTEX_M3));
  // An enabled but empty exit list means that no address ends a run.
  require(uc_ctl_exits_enable(engine));

  require(uc_mem_map_ptr(engine, 0, flash.size(), UC_PROT_READ | UC_PROT_EXEC, flash.data()));
  require(uc_mem_map_ptr(engine, sram_base, sram_.size(), UC_PROT_READ | UC_PROT_WRITE, sram_.data()));
  require(uc_mem_map_ptr(engine, memory_base, memory.size(), UC_PROT_READ | UC_PROT_WRITE, memory.data()));
  // Unicorn searches for translated code at every store to writable memory, which takes as long as several
  // instructions. No code runs from RAM, so RAM is write-protected, and the hook that this calls does the
  // store.
  require(uc_mem_protect(engine, sram_base, sram_.size(), UC_PROT_READ));
  require(uc_mem_protect(engine, memory_base, memory.size(), UC_PROT_READ));
  for (DevicePage& page : device_pages_)
    require(uc_mmio_map(engine, page.base, page_bytes, Hooks::read, &page, Hooks::write, &page));
  Hooks::add(*this, UC_HOOK_CODE, Hooks::instruction);
  Hooks::add(*this, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, Hooks::access);
  Hooks::add(*this, UC_HOOK_INTR, Hooks::trapped);
  Hooks::add(*this, UC_HOOK_MEM_INVALID, Hooks::bad_access);

  set(UC_ARM_REG_SP, peek<std::uint32_t>(0) & ~3U);
  set(UC_ARM_REG_LR, ~0U);
  set(UC_ARM_REG_PC, peek<std::uint32_t>(4));
  address_ = get(UC_ARM_REG_PC);
}

Cpu::Stop Cpu::run(std::uint64_t budget, bool until_unmasked) {
  budget_ = budget;
  until_unmasked_ = until_unmasked;
  executed_ = 0;
  run_began_ = pipeline_.cycles();
  stop_.reset();
  const std::uint32_t thumb = (get(UC_ARM_REG_XPSR) & xpsr_bits::thumb) != 0 ? 1 : 0;
  const uc_err error = uc_emu_start(engine_.get(), get(UC_ARM_REG_PC) | thumb, 0, 0, 0);
  if (device_error_) std::rethrow_exception(std::exchange(device_error_, nullptr));
  if (std::exchange(masks_changed_, false)) read_masks();

  const Stop reason = fault_ ? Stop::faults : stop_ ? *stop_ : diagnose_stop(error);
  if (reason != Stop::paused) pipeline_.flush();
  if (reason == Stop::calls_host) set_register(pc, address_ + 2);
  update_profile();
  return reason;
}

Cpu::Stop Cpu::diagnose_stop(int error) {
  if (error == UC_ERR_OK) return Stop::sleeps;
  if ((get(UC_ARM_REG_XPSR) & xpsr_bits::thumb) == 0) {
    fail(fmt::format(
             "it jumped to {:#010x} without the Thumb bit: a null pointer, or code for another Arm core",
             get(UC_ARM_REG_PC)),
         fault_status::invalid_state);
  } else if (error != UC_ERR_INSN_INVALID) {
    fail(uc_strerror(static_cast<uc_err>(error)));
  } else if (instruction_at(address_).kind == Instruction::Kind::hint) {
    pipeline_.flush();
    return Stop::paused;  // Unicorn executes the hint, and then reports it as invalid.
  } else {
    check_instruction({Instruction::Kind::undefined}, 0, 0);
  }
  return Stop::faults;
}

inline const Instruction& Cpu::instruction_at(std::uint32_t address) {
  if (address / 2 >= decoded_.size() || decoded_[address / 2].kind == Instruction::Kind::unknown)
    decode_at(address);
  return decoded_[address / 2];
}

void Cpu::decode_at(std::uint32_t address) {
  if (address / 2 >= decoded_.size()) decoded_.resize(address / 2 + 1);
  decoded_[address / 2] = decode(peek<std::uint16_t>(address), peek<std::uint16_t>(address + 2));
}

void Cpu::charge_skipped_instructions(std::uint32_t next_address) {
  // Unicorn does not report the instructions of an IT block whose condition fails. Only the block's last
  // instruction may branch, so all that lie before `next_address` were skipped.
  const std::uint32_t skipped_end =
      next_address >= it_next_ && next_address < it_end_ ? next_address : it_end_;
  for (; it_next_ < skipped_end; it_next_ += instruction_at(it_next_).bytes) {
    pipeline_.skip(it_next_, instruction_at(it_next_).bytes);
    ++executed_;
  }
}

void Cpu::update_profile() {
  if (profile_.empty() || address_ >= flash_.size()) return;
  if (address_ / 2 >= profile_.size()) profile_.resize(address_ / 2 + 1);
  profile_[address_ / 2] += pipeline_.cycles() - std::exchange(profiled_cycles_, pipeline_.cycles());
}

bool Cpu::is_breakpoint(std::uint32_t address) const {
  return executed_ > 0 && breakpoints_->contains(address);
}

inline void Cpu::before_instruction(std::uint32_t address) {
  if (fault_) return;
  if (address >= flash_.size()) return address == clrex_routine ? void() : stop(Stop::paused);
  if (it_next_ < it_end_) charge_skipped_instructions(address);
  pipeline_.continue_at(address);
  if (!profile_.empty()) update_profile();
  const bool can_stop = address >= it_end_ || address <= it_begin_;
  if (can_stop && (cycles() >= budget_ || (breakpoints_ != nullptr && is_breakpoint(address))))
    return stop(Stop::paused);

  const Instruction& instruction = instruction_at(address);
  address_ = address;
  ++executed_;
  if (!can_stop) it_next_ = address + instruction.bytes;
  using enum Instruction::Kind;
  if (instruction.kind == data_processing) return pipeline_.issue(address, instruction, 0, 0);
  before_instruction_ = pipeline_;
  if (instruction.kind != load && instruction.kind != store && instruction.kind != branch)
    return issue_special(instruction);
  pipeline_.issue(address, instruction, 0, 0);
}

/// Issues an instruction whose cycles depend on its operands, or which can fault or change the core's state.
void Cpu::issue_special(Instruction instruction) {
  const std::uint32_t address = address_;
  using enum Instruction::Kind;
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  switch (instruction.kind) {
    case long_multiply:
    case long_multiply_accumulate:
    case divide:
      second = get(unicorn_registers[instruction.second]);
      [[fallthrough]];
    case load_exclusive:
    case store_exclusive:
    case transfer_multiple:
      // The stack pointer is always aligned, and a literal's address is rounded.
      if (instruction.first != sp && instruction.first != pc)
        first = get(unicorn_registers[instruction.first]);
      monitor_may_be_set_ = monitor_may_be_set_ || instruction.kind == load_exclusive;
      [[fallthrough]];
    case undefined:
      if (!check_instruction(instruction, first, second)) return;
      break;
    case change_state:
      masks_changed_ = true;
      if (until_unmasked_) budget_ = 0;
      break;
    case if_then:
      it_begin_ = address;
      it_next_ = it_end_ = address + 2;
      for (unsigned mask = peek<std::uint16_t>(address) & 0xfU; mask != 0; mask = (mask << 1) & 0xfU)
        it_end_ += instruction_at(it_end_).bytes;
      break;
    default:
      break;
  }
  pipeline_.issue(address, instruction, first, second);
}

/// Raises the faults that Unicorn does not. Returns false after a fault.
bool Cpu::check_instruction(const Instruction& instruction, std::uint32_t first, std::uint32_t second) {
  using enum Instruction::Kind;
  const bool is_exclusive = instruction.kind == load_exclusive || instruction.kind == store_exclusive;
  const std::uint32_t alignment = is_exclusive                            ? instruction.count
                                  : instruction.kind == transfer_multiple ? 4
                                                                          : 1;
  if (instruction.kind == undefined) {
    const auto [high, low] = peek<std::array<std::uint16_t, 2>>(address_);
    fail(fmt::format("instruction {:#06x}{} is undefined on a Cortex-M3", high,
                     instruction_bytes(high) == 4 ? fmt::format("{:04x}", low) : ""),
         fault_status::undefined_instruction);
  } else if (first % alignment != 0) {
    fail(fmt::format("it made {} access at the unaligned address {:#010x}",
                     is_exclusive ? "an exclusive" : "a multiple-word", first),
         fault_status::unaligned);
  } else if (instruction.kind == divide && second == 0 && settings_.traps_divide_by_zero) {
    fail("it divided by zero", fault_status::divide_by_zero);
  }
  return !fault_;
}

void Cpu::before_access(std::uint32_t address, std::uint32_t bytes) {
  if (stop_) return;
  pipeline_.access(address, bytes, address < flash_.size());
  if (settings_.traps_unaligned && address % bytes != 0) trap_unaligned_access(address);
}

void Cpu::trap_unaligned_access(std::uint32_t address) {
  fail(fmt::format("it made an access at the unaligned address {:#010x}, with UNALIGN_TRP set", address),
       fault_status::unaligned);
}

inline bool Cpu::store_in_ram(std::uint32_t address, std::size_t bytes, std::int64_t value) {
  const std::span<std::byte> target = memory_at(address, true);
  if (bytes == 4 && target.size() >= 4) {
    std::memcpy(target.data(), &value, 4);
  } else if (!target.empty()) {
    std::memcpy(target.data(), &value, std::min(bytes, target.size()));
  }
  return !target.empty();
}

std::uint32_t Cpu::access_device(std::uint32_t address, unsigned bytes,
                                 std::optional<std::uint32_t> written) {
  if (stop_) return 0;
  if (executed_ > 1 && !in_it_block()) {
    // Unicorn stops before the instruction changes any register, so the next run can restart it.
    --executed_;
    pipeline_ = before_instruction_;
    stop(Stop::paused);
    return 0;
  }
  std::uint32_t value = written.value_or(0);
  try {
    transfer(address, bytes, written.has_value(), value);
  } catch (...) {
    // An exception must not unwind through Unicorn.
    device_error_ = std::current_exception();
    stop(Stop::paused);
  }
  return value;
}

void Cpu::transfer(std::uint32_t address, unsigned bytes, bool writes, std::uint32_t& value) {
  const auto bus_error = [this, address](std::string cause) {
    fail(std::move(cause), fault_status::data_bus_error, address);
  };
  const bool is_system = address >= cycle_counter_base;
  if (address % bytes != 0 || (bytes != 4 && !is_system)) {
    bus_error(fmt::format(
        "it used the register at {:#010x} with an access that is not an aligned 32-bit word", address));
  } else if (is_system && !is_privileged() &&
             (address != address_of(SystemRegister::trigger_interrupt) || !settings_.anyone_may_trigger)) {
    bus_error(fmt::format("it used the system register at {:#010x} without privilege", address));
  } else if (writes) {
    budget_ = 0;  // The write may have raised an interrupt.
    if (!(bytes == 4 ? devices_.write(address, value) : devices_.write_part(address, value, bytes)))
      bus_error(fmt::format("it wrote to {:#010x}, where no register can be written", address));
  } else if (const std::optional<std::uint32_t> word = devices_.read(address & ~3U)) {
    value = *word >> 8 * (address % 4);
  } else {
    bus_error(fmt::format("it read {:#010x}, where no register can be read", address));
  }
}

void Cpu::stop(Stop reason) {
  stop_ = reason;
  uc_emu_stop(engine_.get());
}

void Cpu::fail(std::string cause, std::uint32_t status, std::uint32_t data_address) {
  // Unicorn cannot stop inside an IT block, so a handler would not see the state at the fault.
  if (!fault_)
    fault_ = Fault{address_, std::move(cause), in_it_block() ? 0 : status, data_address, registers()};
  stop(Stop::faults);
}

void Cpu::fail_to_fetch(std::uint32_t target) {
  fail(fmt::format("it jumped to {:#010x}, outside flash", target),
       is_execute_never(target) ? fault_status::no_execute : fault_status::instruction_bus_error);
}

}  // namespace lightloom::cortex_m

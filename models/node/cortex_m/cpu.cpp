#include "lightloom/models/node/cortex_m/cpu.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <unicorn/unicorn.h>

#include "lightloom/kernels/ports/cortex_m/board.hpp"

namespace lightloom::cortex_m {
namespace {

constexpr std::byte unused_sram{0xa5};
constexpr std::uint32_t return_to_thread = 0xffff'fff9;
constexpr std::uint32_t first_exception_return = 0xffff'fff0;

/// The registers that exception entry pushes, from the lowest address up.
constexpr std::array stacked_registers{UC_ARM_REG_R0,  UC_ARM_REG_R1, UC_ARM_REG_R2, UC_ARM_REG_R3,
                                       UC_ARM_REG_R12, UC_ARM_REG_LR, UC_ARM_REG_PC, UC_ARM_REG_XPSR};
using ExceptionFrame = std::array<std::uint32_t, stacked_registers.size()>;

namespace xpsr {
constexpr std::uint32_t exception_number = 0x1ff;
constexpr std::uint32_t stack_was_padded = 1U << 9;
constexpr std::uint32_t thumb = 1U << 24;
}  // namespace xpsr

/// QEMU's exception numbers, which Unicorn passes to the interrupt hook.
namespace trap {
constexpr std::uint32_t service_call = 2;
constexpr std::uint32_t prefetch_abort = 3;
constexpr std::uint32_t breakpoint = 7;
constexpr std::uint32_t exception_return = 8;
constexpr std::uint32_t no_coprocessor = 17;
}  // namespace trap

namespace opcode {
constexpr std::uint16_t yield = 0xbf10;
constexpr std::uint16_t wait_for_event = 0xbf20;
constexpr bool is_it(std::uint16_t first) { return (first & 0xff00) == 0xbf00 && (first & 0xf) != 0; }
constexpr std::uint32_t bytes_of(std::uint16_t first) { return first >= 0xe800 ? 4 : 2; }
}  // namespace opcode

void require(uc_err error) {
  if (error == UC_ERR_NOMEM) throw std::bad_alloc();
  if (error != UC_ERR_OK) throw std::runtime_error(std::string("Unicorn: ") + uc_strerror(error));
}

}  // namespace

struct Cpu::Hooks {
  static void instruction(uc_engine* /*engine*/, std::uint64_t address, std::uint32_t /*bytes*/, void* cpu) {
    static_cast<Cpu*>(cpu)->before_instruction(static_cast<std::uint32_t>(address));
  }

  static void trapped(uc_engine* /*engine*/, std::uint32_t number, void* self) {
    Cpu& cpu = *static_cast<Cpu*>(self);
    if (number == trap::service_call) return cpu.stop(Stop::calls_service);
    if (number == trap::prefetch_abort || number == trap::exception_return) return fetch_failed(cpu);
    if (number == trap::breakpoint) return cpu.fail("it hit a breakpoint");
    if (number == trap::no_coprocessor) return cpu.fail("it used a coprocessor, and a Cortex-M3 has none");
    cpu.fail(fmt::format("it raised processor exception {}", number));
  }

  static bool bad_access(uc_engine* /*engine*/, uc_mem_type type, std::uint64_t address, int /*bytes*/,
                         std::int64_t /*value*/, void* self) {
    Cpu& cpu = *static_cast<Cpu*>(self);
    if (type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT) {
      cpu.fail(fmt::format("it jumped to {:#010x}, outside flash", address));
    } else if (type == UC_MEM_WRITE_PROT) {
      cpu.fail(fmt::format("it wrote to flash at {:#010x}", address));
    } else {
      const std::uint32_t stack = cpu.get(UC_ARM_REG_SP);
      const bool overflow = address < sram_base && stack < sram_base + 64 && address + 64 >= stack;
      cpu.fail(fmt::format("it {} {:#010x}, where there is no memory{}",
                           type == UC_MEM_WRITE_UNMAPPED ? "wrote to" : "read", address,
                           overflow ? ": the stack has overflowed" : ""));
    }
    return false;
  }

  /// A handler returns by jumping to an EXC_RETURN value, which Unicorn reports as a failed fetch.
  static void fetch_failed(Cpu& cpu) {
    const std::uint32_t target = cpu.get(UC_ARM_REG_PC);
    if (cpu.in_handler_ && target >= first_exception_return) return cpu.stop(Stop::returns);
    cpu.fail(fmt::format("it jumped to {:#010x}, outside flash", target));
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

template <class T>
T Cpu::from_flash(std::uint32_t address) const {
  T value{};
  if (address <= flash_.size() - sizeof value) std::memcpy(&value, flash_.data() + address, sizeof value);
  return value;
}

Cpu::Cpu(std::span<std::byte> flash, std::span<std::byte> memory, Devices& devices)
    : flash_(flash),
      sram_(sram_bytes, unused_sram),
      devices_(devices),
      device_pages_{{{this, interface_base}, {this, board_base}, {this, system_control_base}}} {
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
  for (DevicePage& page : device_pages_)
    require(uc_mmio_map(engine, page.base, page_bytes, Hooks::read, &page, Hooks::write, &page));
  Hooks::add(*this, UC_HOOK_CODE, Hooks::instruction);
  Hooks::add(*this, UC_HOOK_INTR, Hooks::trapped);
  Hooks::add(*this, UC_HOOK_MEM_INVALID, Hooks::bad_access);

  set(UC_ARM_REG_SP, from_flash<std::uint32_t>(0) & ~3U);
  set(UC_ARM_REG_LR, ~0U);
  set(UC_ARM_REG_PC, from_flash<std::uint32_t>(4));
  address_ = get(UC_ARM_REG_PC);
}

Cpu::Stop Cpu::run(std::uint64_t budget, bool until_unmasked) {
  budget_ = budget;
  until_unmasked_ = until_unmasked;
  executed_ = 0;
  stop_.reset();
  const std::uint32_t thumb = (get(UC_ARM_REG_XPSR) & xpsr::thumb) != 0 ? 1 : 0;
  const uc_err error = uc_emu_start(engine_.get(), get(UC_ARM_REG_PC) | thumb, 0, 0, 0);
  if (device_error_) std::rethrow_exception(std::exchange(device_error_, nullptr));
  if (fault_) return Stop::faults;
  return stop_ ? *stop_ : diagnose_stop(error);
}

Cpu::Stop Cpu::diagnose_stop(int error) {
  if (error == UC_ERR_OK) return Stop::sleeps;
  const auto instruction = from_flash<std::uint16_t>(address_);
  if ((get(UC_ARM_REG_XPSR) & xpsr::thumb) == 0) {
    fail(fmt::format(
        "it jumped to {:#010x} without the Thumb bit: a null pointer, or code for another Arm core",
        get(UC_ARM_REG_PC)));
  } else if (error != UC_ERR_INSN_INVALID) {
    fail(uc_strerror(static_cast<uc_err>(error)));
  } else if (instruction == opcode::yield || instruction == opcode::wait_for_event) {
    return Stop::paused;  // Unicorn executes the hint, and then reports it as invalid.
  } else {
    fail(fmt::format("instruction {:#06x} is undefined on a Cortex-M3", instruction));
  }
  return Stop::faults;
}

void Cpu::before_instruction(std::uint32_t address) {
  const bool can_stop = address <= it_begin_ || address >= it_end_;
  if (can_stop && (executed_ >= budget_ || (until_unmasked_ && !masked()))) return stop(Stop::paused);
  ++executed_;
  address_ = address;

  const auto instruction = from_flash<std::uint16_t>(address);
  if (!opcode::is_it(instruction)) return;
  it_begin_ = address;
  it_end_ = address + 2;
  for (unsigned mask = instruction & 0xfU; mask != 0; mask = (mask << 1) & 0xfU)
    it_end_ += opcode::bytes_of(from_flash<std::uint16_t>(it_end_));
}

std::uint32_t Cpu::access_device(std::uint32_t address, unsigned bytes,
                                 std::optional<std::uint32_t> written) {
  if (stop_) return 0;
  if (executed_ > 1 && !in_it_block()) {
    // Unicorn stops before the instruction changes any register, so the next run can restart it.
    --executed_;
    stop(Stop::paused);
    return 0;
  }
  try {
    if (bytes != 4 || address % 4 != 0) {
      fail(fmt::format("it used the register at {:#010x} with an access that is not an aligned 32-bit word",
                       address));
    } else if (written) {
      budget_ = 0;  // The write may have raised an interrupt.
      if (!devices_.write(address, *written))
        fail(fmt::format("it wrote to {:#010x}, where no register can be written", address));
    } else if (const std::optional<std::uint32_t> value = devices_.read(address)) {
      return *value;
    } else {
      fail(fmt::format("it read {:#010x}, where no register can be read", address));
    }
  } catch (...) {
    // An exception must not unwind through Unicorn.
    device_error_ = std::current_exception();
    stop(Stop::paused);
  }
  return 0;
}

void Cpu::enter_exception(std::uint32_t number) {
  const auto handler = from_flash<std::uint32_t>(4 * number);
  if (in_handler_ || masked()) return fail("it made a service call in a handler or with interrupts masked");
  if (get(UC_ARM_REG_CONTROL) != 0)
    return fail("it set CONTROL, but the model has only the privileged main stack");
  if ((handler & 1) == 0 || handler >= flash_.size())
    return fail(fmt::format("exception {} has no handler: its vector is {:#010x}", number, handler));

  ExceptionFrame frame;
  std::ranges::transform(stacked_registers, frame.begin(), [this](int name) { return get(name); });
  const std::uint32_t stack = get(UC_ARM_REG_SP);
  if (stack % 8 != 0) frame.back() |= xpsr::stack_was_padded;
  const std::uint32_t frame_address = (stack & ~7U) - std::uint32_t{sizeof frame};
  const bool in_ram = (frame_address >= sram_base && frame_address < interface_base - sizeof frame) ||
                      (frame_address >= memory_base && frame_address < system_control_base - sizeof frame);
  if (!in_ram || uc_mem_write(engine_.get(), frame_address, frame.data(), sizeof frame) != UC_ERR_OK)
    return fail(fmt::format("exception {} cannot push its stack frame at {:#010x}", number, frame_address));

  set(UC_ARM_REG_SP, frame_address);
  set(UC_ARM_REG_LR, return_to_thread);
  set(UC_ARM_REG_XPSR, xpsr::thumb | number);
  set(UC_ARM_REG_PC, handler);
  in_handler_ = true;
}

void Cpu::return_from_exception() {
  if (const std::uint32_t target = get(UC_ARM_REG_PC) | 1; target != return_to_thread)
    return fail(fmt::format(
        "it returned with EXC_RETURN {:#010x}, but the model supports only thread mode on the main stack",
        target));
  ExceptionFrame frame;
  const std::uint32_t frame_address = get(UC_ARM_REG_SP);
  if (uc_mem_read(engine_.get(), frame_address, frame.data(), sizeof frame) != UC_ERR_OK)
    return fail(fmt::format("it returned from an exception with its stack at {:#010x}", frame_address));

  // xPSR is restored last, because writing the PC overwrites its Thumb bit.
  const bool padded = (frame.back() & xpsr::stack_was_padded) != 0;
  frame.back() &= ~(xpsr::stack_was_padded | xpsr::exception_number);
  for (std::size_t index = 0; index < frame.size(); ++index) set(stacked_registers[index], frame[index]);
  set(UC_ARM_REG_SP, frame_address + std::uint32_t{sizeof frame} + (padded ? 4 : 0));
  in_handler_ = false;
}

bool Cpu::masked() const { return get(UC_ARM_REG_PRIMASK) != 0 || get(UC_ARM_REG_FAULTMASK) != 0; }

std::size_t Cpu::stack_bytes() const {
  // A stack frame may leave some bytes unwritten, so only a long run of the fill pattern marks the end.
  constexpr std::size_t gap = 1024;
  return static_cast<std::size_t>(std::search_n(sram_.rbegin(), sram_.rend(), gap, unused_sram) -
                                  sram_.rbegin());
}

void Cpu::stop(Stop reason) {
  stop_ = reason;
  uc_emu_stop(engine_.get());
}

void Cpu::fail(std::string cause) {
  if (!fault_) fault_ = Fault{address_, std::move(cause)};
  stop(Stop::faults);
}

std::uint32_t Cpu::get(int name) const {
  std::uint32_t value = 0;
  uc_reg_read(engine_.get(), name, &value);
  return value;
}

void Cpu::set(int name, std::uint32_t value) { uc_reg_write(engine_.get(), name, &value); }

}  // namespace lightloom::cortex_m

#pragma once

#include <cstdint>
#include <optional>

#include "lightloom/kernels/ports/cortex_m/address_map.hpp"
#include "lightloom/models/node/cortex_m/cpu.hpp"
#include "lightloom/models/node/cortex_m/nvic.hpp"
#include "lightloom/models/node/cortex_m/sys_tick.hpp"

namespace lightloom::cortex_m {

/// The core's own registers: the NVIC, the system control block, SysTick and the cycle counter.
class SystemControl {
 public:
  explicit SystemControl(Cpu& cpu) : cpu_(cpu) {}

  Nvic nvic;
  SysTick sys_tick;

  /// `now` is the cycle of the access. The writes return false if no register allows the access.
  std::optional<std::uint32_t> read(std::uint32_t address, hal::Cycles now);
  bool write(std::uint32_t address, std::uint32_t value, hal::Cycles now);
  bool write_part(std::uint32_t address, std::uint32_t value, unsigned bytes);

  /// Records a fault in the status registers, and returns the result of `escalate` for its exception.
  std::uint32_t raise(const Cpu::Fault& fault);
  /// Returns the exception that handles a fault or a service call: `number` if it can be taken now, or else
  /// HardFault. Returns 0 if neither can, which locks a real core up.
  std::uint32_t escalate(std::uint32_t number);

  bool sleeps_on_exit() const;

 private:
  std::optional<std::uint32_t> read(SystemRegister source) const;
  bool write(SystemRegister target, std::uint32_t value);
  std::uint32_t interrupt_state() const;
  void configure(std::uint32_t value);
  std::uint32_t cycle_count(hal::Cycles now) const;

  Cpu& cpu_;
  std::uint32_t sleep_control_ = 0;
  std::uint32_t configuration_ = 1U << 9;  ///< STKALIGN is set at reset.
  std::uint32_t fault_status_ = 0;
  std::uint32_t hard_fault_status_ = 0;
  std::uint32_t fault_address_ = 0;
  std::uint32_t debug_control_ = 0;
  bool counts_cycles_ = false;
  std::uint32_t counted_cycles_ = 0;  ///< The cycle counter's value at `counted_until_`.
  hal::Cycles counted_until_ = 0;
};

}  // namespace lightloom::cortex_m

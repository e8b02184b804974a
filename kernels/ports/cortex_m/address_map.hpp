#pragma once

#include <cstdint>

namespace lightloom::cortex_m {

/// The node's address map. node.ld repeats the ranges of the flash, at address 0, and the SRAM.
inline constexpr std::uint32_t flash_bytes = 256 * 1024;
inline constexpr std::uint32_t sram_base = 0x2000'0000;
inline constexpr std::uint32_t sram_bytes = 64 * 1024;
inline constexpr std::uint32_t interface_base = 0x4000'0000;
inline constexpr std::uint32_t board_base = 0x4000'1000;
inline constexpr std::uint32_t memory_base = 0x6000'0000;
inline constexpr std::uint32_t cycle_counter_base = 0xe000'1000;
inline constexpr std::uint32_t system_control_base = 0xe000'e000;

/// The timer and loader registers. See docs/datasheets/cortex-m3.md.
enum class BoardRegister : std::uint32_t {
  cycles_low = 0x00,  ///< Reading it latches `cycles_high`.
  cycles_high = 0x04,
  alarm_low = 0x08,
  alarm_high = 0x0c,  ///< Writing it arms the alarm, and withdraws an interrupt that is still pending.
  frames_offset = 0x10,
  frames_bytes = 0x14,
  exit = 0x18,  ///< Takes an ExitCode, and ends the node's run.
  frames_used = 0x1c,
  worst_response = 0x20,
  missed_deadlines = 0x24,  ///< A non-zero count fails the run.
  running_task = 0x28,      ///< Takes the address of the running task's name, or 0 when idle, for traces.
  late_task =
      0x2c,  ///< Takes the address of the name of a task that has missed a deadline, and fails the run.
  clock_khz = 0x30,
};

/// An image that has this release's executive holds `runtime_mark` at this reserved entry of its vector
/// table.
inline constexpr std::uint32_t runtime_mark_address = 0x20;
inline constexpr std::uint32_t runtime_mark = 0x4c4c'0002;

/// Any other code is a firmware-defined failure.
enum class ExitCode : std::uint32_t { success = 0, out_of_frames = 0xffff'ffff };

/// The implemented registers of the system control space, with their names in the Arm manuals.
enum class SystemRegister : std::uint32_t {
  controller_type = 0x004,       ///< ICTR
  sys_tick = 0x010,              ///< SYST_CSR, followed by SYST_RVR, SYST_CVR and SYST_CALIB
  set_enable = 0x100,            ///< ISER0
  clear_enable = 0x180,          ///< ICER0
  set_pending = 0x200,           ///< ISPR0
  clear_pending = 0x280,         ///< ICPR0
  active = 0x300,                ///< IABR0
  interrupt_priorities = 0x400,  ///< IPR0 to IPR7
  cpu_id = 0xd00,                ///< CPUID
  interrupt_control = 0xd04,     ///< ICSR
  vector_table = 0xd08,          ///< VTOR
  application_control = 0xd0c,   ///< AIRCR
  sleep_control = 0xd10,         ///< SCR
  configuration = 0xd14,         ///< CCR
  handler_priorities = 0xd18,    ///< SHPR1 to SHPR3
  handler_control = 0xd24,       ///< SHCSR
  fault_status = 0xd28,          ///< CFSR
  hard_fault_status = 0xd2c,     ///< HFSR
  memory_fault_address = 0xd34,  ///< MMFAR
  bus_fault_address = 0xd38,     ///< BFAR
  mpu_type = 0xd90,              ///< MPU_TYPE
  debug_control = 0xdfc,         ///< DEMCR
  trigger_interrupt = 0xf00,     ///< STIR
};

constexpr std::uint32_t address_of(SystemRegister name) {
  return system_control_base + static_cast<std::uint32_t>(name);
}

inline constexpr std::uint32_t interface_interrupt = 1U << 0;
inline constexpr std::uint32_t alarm_interrupt = 1U << 1;
inline constexpr std::uint32_t clear_pend_sv = 1U << 27;
inline constexpr std::uint32_t set_pend_sv = 1U << 28;

}  // namespace lightloom::cortex_m

#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::cortex_m {

/// The node's address map. node.ld repeats the ranges of the flash, at address 0, and the SRAM.
inline constexpr std::uint32_t flash_bytes = 256 * 1024;
inline constexpr std::uint32_t sram_base = 0x2000'0000;
inline constexpr std::uint32_t sram_bytes = 16 * 1024;
inline constexpr std::uint32_t interface_base = 0x4000'0000;
inline constexpr std::uint32_t board_base = 0x4000'1000;
inline constexpr std::uint32_t memory_base = 0x6000'0000;
inline constexpr std::uint32_t system_control_base = 0xe000'e000;

/// The timer and loader registers. See docs/datasheets/cortex-m3.md.
enum class BoardRegister : std::uint32_t {
  cycles_low = 0x00,  ///< Reading it latches `cycles_high`.
  cycles_high = 0x04,
  alarm_low = 0x08,
  alarm_high = 0x0c,  ///< Writing it arms the alarm.
  frames_offset = 0x10,
  frames_bytes = 0x14,
  exit = 0x18,  ///< Takes an ExitCode, and ends the node's run.
  frames_used = 0x1c,
  worst_response = 0x20,
  missed_deadlines = 0x24,  ///< A non-zero count fails the run.
};

/// Any other code is a firmware-defined failure.
enum class ExitCode : std::uint32_t { success = 0, out_of_frames = 0xffff'ffff };

/// The implemented registers of the system control space: ISER0, ICER0, ICPR0 and ICSR.
enum class SystemRegister : std::uint32_t {
  set_enable = 0x100,
  clear_enable = 0x180,
  clear_pending = 0x280,
  interrupt_control = 0xd04,
};

inline constexpr std::uint32_t interface_interrupt = 1U << 0;
inline constexpr std::uint32_t alarm_interrupt = 1U << 1;
inline constexpr std::uint32_t clear_pend_sv = 1U << 27;
inline constexpr std::uint32_t set_pend_sv = 1U << 28;

struct Firmware {
  const char* name;
  rt::Kernel kernel;
};

/// Each image defines this once.
extern const Firmware firmware;

}  // namespace lightloom::cortex_m

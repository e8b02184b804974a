#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::cortex_m {

/// The node's address map. Flash and the stack are in node.ld.
inline constexpr std::uint32_t interface_base = 0x4000'0000;
inline constexpr std::uint32_t board_base = 0x4000'1000;
inline constexpr std::uint32_t memory_base = 0x6000'0000;

/// The timer and the loader's registers. Interrupt 0 is the network interface's, and 1 the alarm's.
enum class BoardRegister : std::uint32_t {
  cycles_low = 0x00,  ///< Reading it latches `cycles_high`.
  cycles_high = 0x04,
  alarm_low = 0x08,
  alarm_high = 0x0c,  ///< Writing it arms the alarm.
  frames_offset = 0x10,
  frames_bytes = 0x14,
  exit = 0x18,  ///< Takes the final rt::Task::State of the kernel's task.
};

struct Firmware {
  const char* name;
  rt::Kernel kernel;
};

/// Each image defines this once.
extern const Firmware firmware;

}  // namespace lightloom::cortex_m

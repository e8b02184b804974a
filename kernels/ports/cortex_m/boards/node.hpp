#pragma once

// The board layer for a Lightloom node. Another board supplies the same names.

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/hal/port.hpp"
#include "lightloom/kernels/ports/cortex_m/address_map.hpp"
#include "lightloom/kernels/ports/cortex_m/registers.hpp"

namespace lightloom::cortex_m::board {

inline constexpr bool has_nic = true;
inline constexpr bool alarm_is_exact = true;
inline constexpr std::uint32_t alarm_line = hal::alarm_line;
inline constexpr std::uint32_t memory_address = memory_base;

inline std::span<std::byte> frames() {
  return {at<std::byte>(memory_base + word(board_base, BoardRegister::frames_offset)),
          word(board_base, BoardRegister::frames_bytes)};
}

[[gnu::always_inline]] inline hal::Cycles now() {
  const hal::Cycles low = word(board_base, BoardRegister::cycles_low);
  return hal::Cycles{word(board_base, BoardRegister::cycles_high)} << 32 | low;
}

[[gnu::always_inline]] inline void set_alarm(hal::Cycles when) {
  word(board_base, BoardRegister::alarm_low) = static_cast<std::uint32_t>(when);
  word(board_base, BoardRegister::alarm_high) = static_cast<std::uint32_t>(when >> 32);
}

/// Passes a statistic, a trace event or the exit code to the simulation.
[[gnu::always_inline]] inline void report(BoardRegister name, std::uint32_t value) {
  word(board_base, name) = value;
}

}  // namespace lightloom::cortex_m::board

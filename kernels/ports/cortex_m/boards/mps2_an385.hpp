#pragma once

// The board layer for Arm's MPS2 with the AN385 image, as qemu-system-arm emulates it. It has no NIC.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/hal/port.hpp"
#include "lightloom/kernels/ports/cortex_m/address_map.hpp"
#include "lightloom/kernels/ports/cortex_m/registers.hpp"
#include "lightloom/kernels/ports/cortex_m/semihosting.hpp"

namespace lightloom::cortex_m::board {

inline constexpr bool has_nic = false;
inline constexpr bool alarm_is_exact = false;
inline constexpr std::uint32_t alarm_line = 8;
inline constexpr std::uint32_t memory_address = 0x2100'0000;

inline constexpr std::uint32_t clock_hz = 25'000'000;
inline constexpr std::uint32_t timer_base = 0x4000'0000;
inline constexpr std::uint32_t counters_base = 0x4002'8000;
enum class TimerRegister : std::uint8_t { control = 0x0, value = 0x4, reload = 0x8, clear_interrupt = 0xc };
enum class CounterRegister : std::uint8_t { seconds = 0x10, cycles = 0x18 };

inline std::span<std::byte> frames() { return {at<std::byte>(memory_address + 0x10'0000), 0x1'0000}; }

/// The cycle counter has 32 bits, and the count of seconds tells how often it has wrapped.
inline hal::Cycles now() {
  const hal::Cycles earlier = hal::Cycles{word(counters_base, CounterRegister::seconds)} * clock_hz;
  return earlier + static_cast<std::int32_t>(word(counters_base, CounterRegister::cycles) - earlier);
}

/// A distant alarm interrupts early, and the executive then sets it again.
inline void set_alarm(hal::Cycles when) {
  constexpr std::uint32_t counts_and_interrupts = 0b1001;
  word(timer_base, TimerRegister::control) = 0;
  word(timer_base, TimerRegister::clear_interrupt) = 1;
  if (when == hal::never) return;
  const hal::Cycles delay = when - std::min(when, now());
  word(timer_base, TimerRegister::reload) = ~0U;
  word(timer_base, TimerRegister::value) = static_cast<std::uint32_t>(std::clamp<hal::Cycles>(delay, 1, ~0U));
  word(timer_base, TimerRegister::control) = counts_and_interrupts;
}

inline void report(BoardRegister name, std::uint32_t value) {
  if (name != BoardRegister::exit) return;
  const std::array parameters{application_exit, value};
  call_host(HostCall::exit_with_code, parameters.data());
}

}  // namespace lightloom::cortex_m::board

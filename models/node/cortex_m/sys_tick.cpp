#include "lightloom/models/node/cortex_m/sys_tick.hpp"

#include <algorithm>
#include <utility>

namespace lightloom::cortex_m {
namespace sys_tick {

enum Register : std::uint8_t { control = 0x0, reload = 0x4, value = 0x8, calibration = 0xc };

constexpr std::uint32_t enabled = 1U << 0;
constexpr std::uint32_t interrupts = 1U << 1;
constexpr std::uint32_t processor_clock = 1U << 2;
constexpr std::uint32_t count_flag = 1U << 16;
/// There is no reference clock, and no exact count for 10 ms.
constexpr std::uint32_t uncalibrated = 3U << 30;
constexpr std::uint32_t max_value = 0xff'ffff;

}  // namespace sys_tick

std::optional<std::uint32_t> SysTick::read(std::uint32_t offset, hal::Cycles now) {
  advance_to(now);
  switch (offset) {
    case sys_tick::control:
      return control_ | sys_tick::processor_clock |
             (std::exchange(reached_zero_, false) ? sys_tick::count_flag : 0);
    case sys_tick::reload:
      return reload_;
    case sys_tick::value:
      return value_;
    case sys_tick::calibration:
      return sys_tick::uncalibrated;
    default:
      return std::nullopt;
  }
}

bool SysTick::write(std::uint32_t offset, std::uint32_t value, hal::Cycles now) {
  advance_to(now);
  switch (offset) {
    case sys_tick::control:
      control_ = value & (sys_tick::enabled | sys_tick::interrupts);
      return true;
    case sys_tick::reload:
      reload_ = value & sys_tick::max_value;
      return true;
    case sys_tick::value:
      value_ = 0;
      reached_zero_ = false;
      return true;
    default:
      return false;
  }
}

hal::Cycles SysTick::next_interrupt(hal::Cycles now) {
  advance_to(now);
  const hal::Cycles remaining = cycles_to_zero();
  return (control_ & sys_tick::interrupts) == 0 || remaining == hal::never ? hal::never
                                                                           : updated_ + remaining;
}

void SysTick::advance_to(hal::Cycles now) {
  const hal::Cycles before = std::exchange(updated_, std::max(now, updated_));
  const hal::Cycles elapsed = updated_ - before;
  if ((control_ & sys_tick::enabled) == 0) return;
  reached_zero_ = reached_zero_ || elapsed >= cycles_to_zero();
  value_ = static_cast<std::uint32_t>(elapsed <= value_ ? value_ - elapsed
                                                        : reload_ - (elapsed - value_ - 1) % (reload_ + 1));
}

// From 0, the counter takes one cycle to reload.
hal::Cycles SysTick::cycles_to_zero() const {
  if ((control_ & sys_tick::enabled) == 0 || (value_ == 0 && reload_ == 0)) return hal::never;
  return value_ > 0 ? value_ : reload_ + 1;
}

}  // namespace lightloom::cortex_m

#pragma once

#include <cstdint>
#include <optional>

#include "lightloom/kernels/hal/port.hpp"

namespace lightloom::cortex_m {

/// The SysTick timer, which counts the processor's clock. Its value is computed when it is read, so an idle
/// timer costs nothing. `now` is the cycle of the access.
class SysTick {
 public:
  /// `offset` is from the control register.
  std::optional<std::uint32_t> read(std::uint32_t offset, hal::Cycles now);
  bool write(std::uint32_t offset, std::uint32_t value, hal::Cycles now);

  /// The first cycle after `now` at which the timer interrupts, or hal::never.
  hal::Cycles next_interrupt(hal::Cycles now);

 private:
  void advance_to(hal::Cycles now);
  hal::Cycles cycles_to_zero() const;

  hal::Cycles updated_ = 0;
  std::uint32_t control_ = 0;
  std::uint32_t reload_ = 0;
  std::uint32_t value_ = 0;
  bool reached_zero_ = false;
};

}  // namespace lightloom::cortex_m

#pragma once

#include <array>
#include <cstdint>

#include "lightloom/models/node/cortex_m/exceptions.hpp"

namespace lightloom::cortex_m {

/// The state and priority of every exception, and the choice of which to take. Each mask has one bit per
/// exception number. All eight priority bits are implemented.
class Nvic {
 public:
  using Mask = std::uint64_t;
  static constexpr Mask bit(std::uint32_t number) { return Mask{1} << number; }

  /// The three configurable faults and the interrupts start disabled. No other exception can be disabled.
  Mask enabled = bit(exception::nmi) | bit(exception::hard_fault) | bit(exception::service_call) |
                 bit(exception::pend_sv) | bit(exception::sys_tick);
  std::array<std::uint8_t, exception::count> priorities{};
  std::uint32_t priority_grouping = 0;

  Mask pending() const { return pending_; }
  Mask active() const { return active_; }
  void set_pending(Mask exceptions) { pending_ |= exceptions; }
  /// An interrupt whose line is high stays pending.
  void clear_pending(Mask exceptions) { pending_ &= ~exceptions | (levels_ & ~active_); }
  void set_level(std::uint32_t number, bool level);

  /// The most urgent exception that is pending and enabled; 0 if there is none.
  std::uint32_t highest_pending() const;
  bool preempts(std::uint32_t number, const PriorityMasks& masks) const;
  void activate(std::uint32_t number);
  void deactivate(std::uint32_t number);

 private:
  int priority_of(std::uint32_t number) const;
  int group_of(int priority) const;

  Mask pending_ = 0;
  Mask active_ = 0;
  Mask levels_ = 0;
};

}  // namespace lightloom::cortex_m

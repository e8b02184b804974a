#include "lightloom/models/node/cortex_m/nvic.hpp"

#include <bit>

namespace lightloom::cortex_m {

void Nvic::set_level(std::uint32_t number, bool level) {
  levels_ = level ? levels_ | bit(number) : levels_ & ~bit(number);
  if (level) pending_ |= bit(number);
}

std::uint32_t Nvic::highest_pending() const {
  std::uint32_t best = 0;
  for (Mask rest = pending_ & enabled; rest != 0; rest &= rest - 1) {
    const auto number = static_cast<std::uint32_t>(std::countr_zero(rest));
    if (best == 0 || priority_of(number) < priority_of(best)) best = number;
  }
  return best;
}

bool Nvic::preempts(std::uint32_t number, const PriorityMasks& masks) const {
  const int group = group_of(priority_of(number));
  if ((masks.faultmask && group >= -1) || (masks.primask && group >= 0)) return false;
  if (masks.basepri != 0 && group >= group_of(masks.basepri)) return false;
  for (Mask rest = active_; rest != 0; rest &= rest - 1) {
    if (group >= group_of(priority_of(static_cast<std::uint32_t>(std::countr_zero(rest))))) return false;
  }
  return true;
}

void Nvic::activate(std::uint32_t number) {
  pending_ &= ~bit(number);
  active_ |= bit(number);
}

void Nvic::deactivate(std::uint32_t number) {
  active_ &= ~bit(number);
  pending_ |= levels_ & bit(number);
}

// A lower value is more urgent.
int Nvic::priority_of(std::uint32_t number) const {
  if (number == exception::nmi) return -2;
  return number == exception::hard_fault ? -1 : priorities[number];
}

// The low bits are a subpriority, which orders pending exceptions but does not let one preempt another.
int Nvic::group_of(int priority) const {
  return priority < 0 ? priority : priority & ~((2 << priority_grouping) - 1);
}

}  // namespace lightloom::cortex_m

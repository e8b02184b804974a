#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "lightloom/models/core/time.hpp"

namespace lightloom::devices {

/// A sender's count of the room in the buffers that it feeds. A credit on its way back is noted with its time
/// and counted when the sender next looks, so it costs no call on the timing wheel.
class CreditCounters {
 public:
  static constexpr std::uint32_t no_buffer = ~std::uint32_t{0};

  CreditCounters(std::uint32_t buffers, std::uint32_t buffer_flits)
      : room_(buffers, buffer_flits), full_(buffer_flits) {}

  void spend(std::uint32_t buffer, std::uint32_t flits) { room_[buffer] -= flits; }
  void refund(std::uint32_t buffer, std::uint32_t flits) { room_[buffer] += flits; }
  void expect(core::Time time, std::uint32_t buffer, std::uint32_t flits) {
    returning_.push_back({time, buffer, flits});
    next_return_ = std::min(next_return_, time);
  }

  /// Counts the credits that are back by `now`.
  void settle(core::Time now) {
    if (next_return_ > now) return;
    next_return_ = core::never;
    for (std::size_t index = returning_.size(); index-- > 0;) {
      Returning& credit = returning_[index];
      if (credit.time > now) {
        next_return_ = std::min(next_return_, credit.time);
        continue;
      }
      room_[credit.buffer] += credit.flits;
      credit = returning_.back();
      returning_.pop_back();
    }
  }
  /// Of the earliest credit not yet counted; `never` if there is none.
  core::Time next_return() const { return next_return_; }

  std::uint32_t room(std::uint32_t buffer) const { return room_[buffer]; }
  /// The same after `settle(now)`, without settling.
  std::uint32_t available_at(core::Time now, std::uint32_t buffer) const {
    std::uint32_t flits = room_[buffer];
    for (const Returning& credit : returning_)
      flits += credit.buffer == buffer && credit.time <= now ? credit.flits : 0;
    return flits;
  }
  /// The one with most room of `count` buffers, other than `except`, if it has room for `flits`.
  std::uint32_t emptiest(std::uint32_t first, std::uint32_t count, std::uint32_t flits,
                         std::uint32_t except = no_buffer) const {
    std::uint32_t best = no_buffer;
    for (std::uint32_t buffer = first; buffer < first + count; ++buffer) {
      if (room_[buffer] < flits || buffer == except) continue;
      if (room_[buffer] == full_) return buffer;
      best = buffer;
      flits = room_[buffer] + 1;
    }
    return best;
  }

 private:
  struct Returning {
    core::Time time;
    std::uint32_t buffer;
    std::uint32_t flits;
  };

  std::vector<std::uint32_t> room_;
  std::vector<Returning> returning_;
  core::Time next_return_ = core::never;
  std::uint32_t full_;
};

}  // namespace lightloom::devices

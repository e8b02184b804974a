#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "lightloom/models/core/time.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::devices {

/// A sender's credit counts for the downstream buffers. A returning credit is stored with its arrival time
/// and counted at the next settle(), so it needs no event on the timing wheel.
class CreditCounters {
 public:
  static constexpr std::uint32_t no_buffer = ~std::uint32_t{0};

  CreditCounters(std::uint32_t buffers, std::uint32_t buffer_flits) : free_flits_(buffers, buffer_flits) {}

  void spend(std::uint32_t buffer, std::uint32_t flits) { free_flits_[buffer] -= flits; }
  void restore(std::uint32_t buffer, std::uint32_t flits) { free_flits_[buffer] += flits; }
  void expect(core::Time time, std::uint32_t buffer, std::uint32_t flits) {
    returning_.push_back({time, buffer, flits});
    next_return_ = std::min(next_return_, time);
  }

  /// Counts the credits that have arrived by `now`.
  void settle(core::Time now) {
    if (next_return_ > now) return;
    next_return_ = core::never;
    for (std::size_t index = returning_.size(); index-- > 0;) {
      Returning& credit = returning_[index];
      if (credit.time > now) {
        next_return_ = std::min(next_return_, credit.time);
        continue;
      }
      free_flits_[credit.buffer] += credit.flits;
      credit = returning_.back();
      returning_.pop_back();
    }
  }
  /// The arrival time of the earliest credit not yet counted, or `never` if there is none.
  core::Time next_return() const { return next_return_; }

  std::uint32_t free_flits(std::uint32_t buffer) const { return free_flits_[buffer]; }
  LIGHTLOOM_RENAMED_TO(free_flits) std::uint32_t room(std::uint32_t buffer) const {
    return free_flits(buffer);
  }
  /// The credits that `count` buffers from `first` would have after `settle(now)`, without changing any
  /// state.
  std::uint32_t available_at(core::Time now, std::uint32_t first, std::uint32_t count = 1) const {
    std::uint32_t flits = 0;
    for (std::uint32_t buffer = first; buffer < first + count; ++buffer) flits += free_flits_[buffer];
    if (next_return_ > now) return flits;
    for (const Returning& credit : returning_)
      flits += credit.buffer - first < count && credit.time <= now ? credit.flits : 0;
    return flits;
  }

  /// Returns the buffer with the most free space among `count` from `first`, skipping `except`. Returns
  /// `no_buffer` if none can hold `flits`.
  std::uint32_t emptiest(std::uint32_t first, std::uint32_t count, std::uint32_t flits,
                         std::uint32_t except = no_buffer) const {
    // The choice is unpredictable, so it is made without branches: the rank holds the space above the index.
    std::uint64_t best = 0;
    for (std::uint32_t buffer = first; buffer < first + count; ++buffer) {
      const std::uint64_t rank = std::uint64_t{free_flits_[buffer]} << 32 | ~buffer;
      best = std::max(best, buffer == except ? 0 : rank);
    }
    return best >> 32 >= flits ? ~static_cast<std::uint32_t>(best) : no_buffer;
  }

 private:
  struct Returning {
    core::Time time;
    std::uint32_t buffer;
    std::uint32_t flits;
  };

  std::vector<std::uint32_t> free_flits_;
  core::Time next_return_ = core::never;
  std::vector<Returning> returning_;
};

}  // namespace lightloom::devices

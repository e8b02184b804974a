#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "lightloom/models/core/time.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::devices {

/// A sender's credit counts for the downstream buffers. A returning credit is stored with its arrival time
/// and counted at the next settle(), so it needs no event on the timing wheel.
class CreditCounters {
 public:
  static constexpr std::uint32_t no_buffer = ~std::uint32_t{0};

  CreditCounters(std::uint32_t buffers, std::uint32_t buffer_flits) : ranks_(buffers) {
    for (std::uint32_t buffer = 0; buffer < buffers; ++buffer)
      ranks_[buffer] = std::uint64_t{buffer_flits} << 32 | ~buffer;
  }

  void spend(std::uint32_t buffer, std::uint32_t flits) { ranks_[buffer] -= std::uint64_t{flits} << 32; }
  void restore(std::uint32_t buffer, std::uint32_t flits) { ranks_[buffer] += std::uint64_t{flits} << 32; }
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
      restore(credit.buffer, credit.flits);
      credit = returning_.back();
      returning_.pop_back();
    }
  }
  void prefetch(std::uint32_t buffer) const { __builtin_prefetch(ranks_.data() + buffer); }
  /// The arrival time of the earliest credit not yet counted, or `never` if there is none.
  core::Time next_return() const { return next_return_; }

  std::uint32_t free_flits(std::uint32_t buffer) const {
    return static_cast<std::uint32_t>(ranks_[buffer] >> 32);
  }
  LIGHTLOOM_RENAMED_TO(free_flits) std::uint32_t room(std::uint32_t buffer) const {
    return free_flits(buffer);
  }
  /// The credits that `count` buffers from `first` would have after `settle(now)`, without changing any
  /// state.
  std::uint32_t available_at(core::Time now, std::uint32_t first, std::uint32_t count = 1) const {
    std::uint32_t flits = 0;
    for (std::uint32_t buffer = first; buffer < first + count; ++buffer) flits += free_flits(buffer);
    if (next_return_ > now) return flits;
    for (const Returning& credit : returning_)
      flits += credit.buffer - first < count && credit.time <= now ? credit.flits : 0;
    return flits;
  }

  /// Returns the buffer with the most free space among `count` from `first`, skipping `except`. Returns
  /// `no_buffer` if none can hold `flits`.
  std::uint32_t emptiest(std::uint32_t first, std::uint32_t count, std::uint32_t flits,
                         std::uint32_t except = no_buffer) const {
    const std::uint32_t best = highest_rank(first, count, flits);
    if (best != except || best == no_buffer) return best;
    const std::uint32_t before = highest_rank(first, except - first, flits);
    const std::uint32_t after = highest_rank(except + 1, first + count - except - 1, flits);
    return before == no_buffer || (after != no_buffer && ranks_[after] > ranks_[before]) ? after : before;
  }

 private:
  struct Returning {
    core::Time time;
    std::uint32_t buffer;
    std::uint32_t flits;
  };

  std::uint32_t highest_rank(std::uint32_t first, std::uint32_t count, std::uint32_t flits) const {
    std::uint64_t best = 0;
    for (const std::uint64_t rank : std::span(ranks_.data() + first, count)) best = std::max(best, rank);
    return best >> 32 >= flits ? ~static_cast<std::uint32_t>(best) : no_buffer;
  }

  /// Each buffer's free flits, above the complement of its index. The emptiest is then a maximum, which takes
  /// no branch that the host could mispredict.
  std::vector<std::uint64_t> ranks_;
  core::Time next_return_ = core::never;
  std::vector<Returning> returning_;
};

}  // namespace lightloom::devices

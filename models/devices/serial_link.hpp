#pragma once

#include <algorithm>
#include <cstdint>

#include "lightloom/models/core/time.hpp"

namespace lightloom::devices {

/// The timing of one direction of an electrical link, which sends what it is given in order.
class SerialLink {
 public:
  explicit SerialLink(double rate_gbps) : rate_gbps_(rate_gbps) {}

  core::Time duration(std::uint64_t bytes) const { return core::serialisation_time(bytes, rate_gbps_); }

  /// Queues the bytes, and says when the last of them leaves.
  core::Time carry(core::Time now, std::uint64_t bytes) {
    const core::Time length = duration(bytes);
    booked_ += length;
    free_at_ = std::max(free_at_, now) + length;
    return free_at_;
  }

  core::Time free_at() const { return free_at_; }
  core::Time busy_time(core::Time now) const { return booked_ - (std::max(free_at_, now) - now); }

 private:
  double rate_gbps_;
  core::Time free_at_ = 0;
  core::Time booked_ = 0;
};

}  // namespace lightloom::devices

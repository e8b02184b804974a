#pragma once

#include <algorithm>
#include <cstdint>

#include "lightloom/models/core/time.hpp"

namespace lightloom::devices {

/// The timing model of one direction of an electrical link, which sends data in FIFO order.
class SerialLink {
 public:
  explicit SerialLink(double rate_gbps) : rate_gbps_(rate_gbps) {}

  core::Time duration(std::uint64_t bytes) const { return core::serialisation_time(bytes, rate_gbps_); }

  /// Queues the bytes, and returns the time at which the last one leaves.
  core::Time carry(core::Time now, std::uint64_t bytes) {
    const core::Time length = duration(bytes);
    total_busy_ += length;
    free_at_ = std::max(free_at_, now) + length;
    return free_at_;
  }

  core::Time free_at() const { return free_at_; }
  core::Time busy_time(core::Time now) const { return total_busy_ - (std::max(free_at_, now) - now); }

 private:
  double rate_gbps_;
  core::Time free_at_ = 0;
  core::Time total_busy_ = 0;
};

}  // namespace lightloom::devices

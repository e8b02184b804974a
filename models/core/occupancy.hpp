#pragma once

#include <cstdint>

#include "lightloom/models/core/time.hpp"

namespace lightloom::core {

/// Counts the items in a queue or resource, and accumulates the time for which it was not empty.
class Occupancy {
 public:
  void enter(Time now) {
    if (count_++ == 0) since_ = now;
  }
  void leave(Time now) {
    if (--count_ == 0) total_ += now - since_;
  }

  std::uint64_t count() const { return count_; }
  Time occupied_time(Time now) const { return total_ + (count_ > 0 && now > since_ ? now - since_ : 0); }

 private:
  std::uint64_t count_ = 0;
  Time since_ = 0;
  Time total_ = 0;  ///< Excludes the current busy period.
};

}  // namespace lightloom::core

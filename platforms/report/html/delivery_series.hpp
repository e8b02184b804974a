#pragma once

#include <array>
#include <cstdint>

#include "lightloom/models/core/time.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// Throughput, latency and drops against time, in fixed memory. When an event falls beyond the last interval,
/// neighbouring intervals merge in pairs.
class DeliverySeries {
 public:
  void add_delivery(core::Time time, std::uint64_t bytes, core::Time latency);
  void add_drop(core::Time time) { ++interval_at(time).drops; }

  /// Returns `step_ns`, and the lists `gbps`, `latency_ns` and `drops`. An interval's latency is the mean of
  /// its deliveries, or null.
  scenario::Value fields(core::Time end) const;

 private:
  struct Interval {
    double bytes = 0;
    double latency = 0;
    std::uint64_t deliveries = 0;
    std::uint64_t drops = 0;
  };

  Interval& interval_at(core::Time time);

  std::array<Interval, 200> intervals_;
  core::Time step_ = 1000;
};

}  // namespace lightloom::report

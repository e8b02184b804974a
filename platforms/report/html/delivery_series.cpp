#include "lightloom/platforms/report/html/delivery_series.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/platforms/report/html/page_data.hpp"

namespace lightloom::report {

void DeliverySeries::add_delivery(core::Time time, std::uint64_t bytes, core::Time latency) {
  Interval& interval = interval_at(time);
  interval.bytes += static_cast<double>(bytes);
  interval.latency += core::to_ns(latency);
  ++interval.deliveries;
}

DeliverySeries::Interval& DeliverySeries::interval_at(core::Time time) {
  for (; time / step_ >= intervals_.size(); step_ *= 2) {
    for (std::size_t index = 0; index < intervals_.size(); index += 2) {
      const Interval one = std::exchange(intervals_.at(index), {});
      const Interval other = std::exchange(intervals_.at(index + 1), {});
      intervals_.at(index / 2) = {one.bytes + other.bytes, one.latency + other.latency,
                                  one.deliveries + other.deliveries, one.drops + other.drops};
    }
  }
  return intervals_.at(time / step_);
}

scenario::Value DeliverySeries::fields(core::Time end) const {
  scenario::Value::List gbps;
  scenario::Value::List latency;
  scenario::Value::List drops;
  for (std::size_t index = 0; index <= std::min<std::size_t>(end / step_, intervals_.size() - 1); ++index) {
    const Interval& interval = intervals_.at(index);
    gbps.emplace_back(shortened(8 * interval.bytes / core::to_ns(step_)));
    latency.push_back(interval.deliveries == 0
                          ? scenario::Value()
                          : shortened(interval.latency / static_cast<double>(interval.deliveries)));
    drops.emplace_back(interval.drops);
  }
  scenario::Value series;
  series.set("step_ns", core::to_ns(step_))
      .set("gbps", std::move(gbps))
      .set("latency_ns", std::move(latency))
      .set("drops", std::move(drops));
  return series;
}

}  // namespace lightloom::report

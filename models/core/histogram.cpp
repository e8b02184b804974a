#include "lightloom/models/core/histogram.hpp"

#include <algorithm>
#include <bit>

namespace lightloom::core {

void Histogram::add(Time value) {
  // The bins are logarithmic, with 256 per power of two.
  const auto shift = static_cast<std::size_t>(std::bit_width(value >> 9));
  const std::size_t index = (shift << 8) + (value >> shift);
  if (index >= bins_.size()) bins_.resize(index + 1);
  ++bins_[index].count;
  bins_[index].largest = std::max(bins_[index].largest, value);
  ++count_;
  sum_ += static_cast<double>(value);
  max_ = std::max(max_, value);
}

Time Histogram::percentile(double fraction) const {
  std::uint64_t seen = 0;
  for (const Bin& bin : bins_) {
    seen += bin.count;
    if (bin.count > 0 && static_cast<double>(seen) >= fraction * static_cast<double>(count_))
      return bin.largest;
  }
  return max_;
}

void LatencyStatistics::add(Time latency, const Delays& delays, Time in_order) {
  totals_.add(latency);
  in_order_.add(in_order);
  const auto arbitration = static_cast<double>(delays.arbitration);
  const auto serialisation = static_cast<double>(delays.serialisation);
  const auto flight = static_cast<double>(delays.flight);
  sums_.queueing += static_cast<double>(latency) - arbitration - serialisation - flight;
  sums_.arbitration += arbitration;
  sums_.serialisation += serialisation;
  sums_.flight += flight;
}

LatencyStatistics::Parts LatencyStatistics::mean_parts() const {
  const auto count = static_cast<double>(std::max<std::uint64_t>(totals_.count(), 1));
  return {sums_.queueing / count, sums_.arbitration / count, sums_.serialisation / count,
          sums_.flight / count};
}

}  // namespace lightloom::core

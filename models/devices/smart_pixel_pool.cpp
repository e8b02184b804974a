#include "lightloom/models/devices/smart_pixel_pool.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lightloom::devices {

TransceiverPool::TransceiverPool(std::span<const double> channel_gbps, std::uint32_t transceivers,
                                 std::uint32_t buses)
    : by_distance_(channel_gbps.size()) {
  if (channel_gbps.empty() || transceivers < 2 * channel_gbps.size()) return;
  double enough = std::ranges::min(channel_gbps);
  if (enough <= 0) return;
  double too_much = enough * transceivers;
  for (int halving = 0; halving < 64; ++halving) {
    const double middle = (enough + too_much) / 2;
    (needed(channel_gbps, middle) <= transceivers ? enough : too_much) = middle;
  }

  link_gbps_ = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < channel_gbps.size(); ++index) {
    by_distance_[index] = static_cast<std::uint64_t>(std::ceil(enough / channel_gbps[index])) * buses;
    link_gbps_ = std::min(link_gbps_, static_cast<double>(by_distance_[index]) * channel_gbps[index]);
  }
}

double TransceiverPool::needed(std::span<const double> channel_gbps, double link_gbps) {
  double count = 0;
  for (const double rate : channel_gbps) count += 2 * std::ceil(link_gbps / rate);
  return count;
}

}  // namespace lightloom::devices

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lightloom::devices {

/// A smart-pixel array's transceivers, shared out so that its logical links all have one rate. A far link
/// has slow channels, and so gets more of them. Each distance has two links, one each way round the ring.
class TransceiverPool {
 public:
  /// `channel_gbps` has one transceiver's rate at each distance, from 1. Each bus has `transceivers` of its
  /// own, and carries an equal share of every link.
  TransceiverPool(std::span<const double> channel_gbps, std::uint32_t transceivers, std::uint32_t buses = 1);

  /// What one bus would need for links of `link_gbps`. It may be astronomical.
  static double needed(std::span<const double> channel_gbps, double link_gbps);

  /// The highest rate that whole transceivers give every link; 0 if some link would get none.
  double link_gbps() const { return link_gbps_; }
  /// Of one link, over all buses.
  std::uint64_t transceivers_at(std::uint32_t distance) const { return by_distance_.at(distance - 1); }

 private:
  double link_gbps_ = 0;
  std::vector<std::uint64_t> by_distance_;
};

}  // namespace lightloom::devices

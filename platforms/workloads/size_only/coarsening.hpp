#pragma once

#include <cstdint>
#include <optional>

#include "lightloom/models/node/message_service.hpp"
#include "lightloom/platforms/workloads/size_only/collective_rows.hpp"

// A run that is coarsened by a factor k sends one packet in k, and its clock runs k times faster. That keeps
// every time that bandwidth and contention set, but would multiply latencies by k, which is corrected here.
// docs/reference/collectives.md has the method.
namespace lightloom::workloads {

/// What a long transfer needs to know of a fabric and its message service.
struct PacketScale {
  PacketScale(const node::MessageService& messages, double line_rate_gbps);

  std::uint64_t packets_of(std::uint64_t bytes) const {
    return bytes == 0 ? 1 : (bytes - 1) / payload_bytes + 1;
  }
  /// The fewest packets with which a transfer reaches its steady rate.
  std::uint64_t steady_packets() const;

  std::uint32_t payload_bytes;
  std::uint32_t window_packets;
  core::Time crossing_time = 0;         ///< Between distant nodes.
  std::uint64_t packets_in_flight = 0;  ///< What a port can send in that time.
  std::uint64_t settling_packets;       ///< As core::Fabric::settling_packets.
};

/// The lengths of a run's messages.
struct TrafficSizes {
  MessageSizes all;
  MessageSizes serial;  ///< Those that may follow one another on the critical path.
  std::uint32_t ranks = 1;
};

/// Whether the messages that keep fewer than `min_packets` when coarsened by `factor` are too few to matter.
bool stays_long(const TrafficSizes& sizes, const PacketScale& scale, std::uint64_t factor,
                std::uint64_t min_packets);
/// The largest power of two that keeps the answer, but 1 for a run that is cheap anyway.
std::uint32_t choose_coarsening(const TrafficSizes& sizes, const PacketScale& scale);

/// Follows the packets of one coarsened message, and says when the full message would have arrived. All its
/// times are the timing wheel's.
class ArrivalEstimate {
 public:
  struct Route {
    core::Time latency;        ///< Of one packet, without any wait for other traffic.
    core::Time serialisation;  ///< Of one packet.
    core::Time reply_delay;
  };

  ArrivalEstimate() = default;
  ArrivalEstimate(std::uint64_t full_packets, std::uint32_t factor, std::uint32_t window_packets);

  std::uint64_t simulated_packets() const;
  bool has_started() const { return arrived_ > 0; }
  /// Call this before the first `add_packet`.
  void set_route(const Route& route) { route_ = route; }
  /// Returns the estimate, once it cannot wait for another packet. It is in the past if the message was too
  /// short to foresee it.
  std::optional<double> add_packet(core::Time now);

 private:
  double packets_ = 0;  ///< The full message's packets over the factor.
  std::uint32_t factor_ = 1;
  std::uint32_t window_packets_ = 1;
  Route route_{};
  std::uint64_t arrived_ = 0;
  core::Time first_arrival_ = 0;
};

}  // namespace lightloom::workloads

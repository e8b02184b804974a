#include "lightloom/platforms/workloads/size_only/coarsening.hpp"

#include <algorithm>
#include <cmath>

namespace lightloom::workloads {
namespace {

double total_packets(const MessageSizes& sizes, const PacketScale& scale) {
  double packets = 0;
  for (const auto& [bytes, count] : sizes)
    packets += static_cast<double>(scale.packets_of(bytes)) * static_cast<double>(count);
  return packets;
}

}  // namespace

PacketScale::PacketScale(const node::MessageService& messages, double line_rate_gbps)
    : payload_bytes(messages.fabric().payload_bytes()),
      window_packets(messages.config().window_packets),
      settling_packets(messages.fabric().settling_packets()) {
  const core::NodeId nodes = messages.nodes();
  for (const core::NodeId far : {nodes / 2, nodes / 2 + nodes / 16, nodes - 1})
    crossing_time = std::max(crossing_time, messages.fabric().reply_delay(0, far));
  packets_in_flight =
      std::llround(std::min(core::to_ns(crossing_time) * line_rate_gbps / 8 / payload_bytes, 1e9));
}

std::uint64_t PacketScale::steady_packets() const {
  // Rounding to whole packets and slots then costs under 1%.
  constexpr std::uint64_t min_packets = 128;
  return std::max(min_packets, 2 * std::min<std::uint64_t>(window_packets, 2 * packets_in_flight));
}

bool stays_long(const TrafficSizes& sizes, const PacketScale& scale, std::uint64_t factor,
                std::uint64_t min_packets) {
  // Each shorter message needs this many long ones to outweigh its error.
  constexpr double outweighing_messages = 8;
  const auto packets_to_outweigh = [&](const MessageSizes& messages) {
    double short_messages = 0;
    for (const auto& [bytes, count] : messages) {
      if (scale.packets_of(bytes) / factor < min_packets) short_messages += static_cast<double>(count);
    }
    return short_messages * outweighing_messages * static_cast<double>(min_packets);
  };
  // The long messages run in parallel, so only one rank's share of them outweighs a chain of short ones.
  return std::max(packets_to_outweigh(sizes.all), packets_to_outweigh(sizes.serial) * sizes.ranks) <=
         total_packets(sizes.all, scale) / static_cast<double>(factor);
}

std::uint32_t choose_coarsening(const TrafficSizes& sizes, const PacketScale& scale) {
  constexpr double cheap_packets = 1 << 21;
  constexpr double costly_packets = 1 << 24;
  constexpr std::uint32_t max_factor = 1 << 24;
  const double packets = total_packets(sizes.all, scale);
  std::uint32_t factor = 1;
  for (; factor < max_factor && packets / factor > cheap_packets; factor *= 2) {
    const std::uint64_t settling = packets / factor > costly_packets ? 0 : scale.settling_packets;
    if (!stays_long(sizes, scale, 2 * std::uint64_t{factor}, std::max(settling, scale.steady_packets())))
      break;
  }
  return factor;
}

ArrivalEstimate::ArrivalEstimate(std::uint64_t full_packets, std::uint32_t factor,
                                 std::uint32_t window_packets)
    : packets_(static_cast<double>(full_packets) / factor),
      factor_(factor),
      window_packets_(window_packets) {}

std::uint64_t ArrivalEstimate::simulated_packets() const {
  return static_cast<std::uint64_t>(std::ceil(packets_));
}

std::optional<double> ArrivalEstimate::add_packet(core::Time now) {
  if (arrived_++ == 0) first_arrival_ = now;
  const auto time = static_cast<double>(now);
  const auto latency = static_cast<double>(route_.latency);
  const auto earlier_packets = static_cast<double>(arrived_ - 1);
  const double interval = arrived_ > 1 ? static_cast<double>(now - first_arrival_) / earlier_packets
                                       : static_cast<double>(route_.serialisation);
  // The sender is busy until its remaining packets have had their turns, and sends one window per round trip.
  const double round_trip = latency + static_cast<double>(route_.reply_delay);
  const double sent =
      std::max(time + (packets_ - earlier_packets) * interval,
               static_cast<double>(first_arrival_) + packets_ * round_trip / window_packets_) -
      latency;
  const double estimate = sent + (latency - std::min(interval, latency)) / factor_;
  const bool is_last = arrived_ == simulated_packets();
  return is_last || (arrived_ > 1 && estimate <= time + interval) ? std::optional(estimate) : std::nullopt;
}

}  // namespace lightloom::workloads

#pragma once

#include <algorithm>
#include <cstdint>

#include "lightloom/models/core/time.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::core {

struct MessageCounts {
  std::uint64_t created = 0;
  std::uint64_t delivered = 0;
  std::uint64_t dropped = 0;
  std::uint64_t retransmitted = 0;  ///< Counts packets, not messages.
  std::uint64_t delivered_bytes = 0;
};

/// The messages that were counted, but whose timing was estimated instead of simulated.
struct EstimatedTraffic {
  std::uint64_t messages = 0;
  std::uint64_t busiest_port_bytes = 0;  ///< The most that one node sent, or received.
  Time last_arrival = 0;
};

/// Activity counters, updated by the devices. Results and energy figures are derived from them.
struct Activity {
  MessageCounts messages;
  std::uint64_t hops = 0;
  std::uint64_t first_slot = ~std::uint64_t{0};
  std::uint64_t last_slot = 0;

  std::uint64_t modulated_bits = 0;  ///< Includes framing and FEC parity.
  std::uint64_t detected_bits = 0;
  /// Summed over all ports, not over their lanes.
  LIGHTLOOM_RENAMED_MEMBER(Time, laser_on_time, laser_lit_time, 0);
  std::uint64_t tunings = 0;           ///< Wavelength changes by lasers and receivers.
  std::uint64_t switchings = 0;        ///< State changes of optical routers and crosspoints.
  std::uint64_t routed_bits = 0;       ///< Counted once per electrical router or smart-pixel array.
  std::uint64_t wire_bits = 0;         ///< Counted once per electrical link.
  std::uint64_t regenerated_bits = 0;  ///< Counted once per crosspoint.
  std::uint64_t processor_cycles = 0;

  std::uint64_t bits_at_risk = 0;  ///< Bits that passed through the bit-error model.
  std::uint64_t bit_errors = 0;    ///< Before correction.
  std::uint64_t codewords = 0;
  std::uint64_t corrected_codewords = 0;
  std::uint64_t uncorrectable_codewords = 0;
  std::uint64_t host_wire_bits = 0;  ///< The part of `wire_bits` that is on a host's own link.
  /// For lasers whose power was changed: their on time, weighted by the fraction above their nominal power.
  double laser_power_excess = 0;
  EstimatedTraffic estimated;

  /// Adds the counters that give the traffic and the energy.
  void add_traffic(const Activity& other) {
    messages.created += other.messages.created;
    messages.delivered += other.messages.delivered;
    messages.dropped += other.messages.dropped;
    messages.retransmitted += other.messages.retransmitted;
    messages.delivered_bytes += other.messages.delivered_bytes;
    hops += other.hops;
    modulated_bits += other.modulated_bits;
    detected_bits += other.detected_bits;
    laser_on_time += other.laser_on_time;
    tunings += other.tunings;
    switchings += other.switchings;
    routed_bits += other.routed_bits;
    wire_bits += other.wire_bits;
    regenerated_bits += other.regenerated_bits;
    host_wire_bits += other.host_wire_bits;
  }
  /// Makes each simulated packet and slot stand for `factor` of them. The counts of messages do not change.
  void scale_packets(std::uint32_t factor) {
    for (std::uint64_t* counter :
         {&messages.retransmitted, &hops, &modulated_bits, &detected_bits, &laser_on_time, &tunings,
          &switchings, &routed_bits, &wire_bits, &regenerated_bits, &bits_at_risk, &bit_errors, &codewords,
          &corrected_codewords, &uncorrectable_codewords, &host_wire_bits})
      *counter *= factor;
    laser_power_excess *= factor;
    if (slots() > 0) last_slot = first_slot + slots() * factor - 1;
  }
  void carried_data_in(std::uint64_t slot) {
    first_slot = std::min(first_slot, slot);
    last_slot = std::max(last_slot, slot);
  }
  /// The number of slots from the first that carried data to the last, inclusive.
  std::uint64_t slots() const { return first_slot > last_slot ? 0 : last_slot - first_slot + 1; }
};

}  // namespace lightloom::core

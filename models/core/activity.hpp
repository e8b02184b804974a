#pragma once

#include <algorithm>
#include <cstdint>

#include "lightloom/models/core/time.hpp"

namespace lightloom::core {

struct MessageCounts {
  std::uint64_t created = 0;
  std::uint64_t delivered = 0;
  std::uint64_t dropped = 0;
  std::uint64_t retransmitted = 0;  ///< Packets.
  std::uint64_t delivered_bytes = 0;
};

/// What the hardware has done, counted by the devices that did it. Results and energy come from this.
struct Activity {
  MessageCounts messages;
  std::uint64_t hops = 0;
  std::uint64_t first_slot = ~std::uint64_t{0};
  std::uint64_t last_slot = 0;

  std::uint64_t modulated_bits = 0;  ///< With framing.
  std::uint64_t detected_bits = 0;
  Time laser_lit_time = 0;             ///< Summed over the lasers.
  std::uint64_t tunings = 0;           ///< Changes of wavelength, by lasers and receivers.
  std::uint64_t switchings = 0;        ///< Changes of state of optical routers and crosspoints.
  std::uint64_t routed_bits = 0;       ///< Through electrical routers and arrays, counted at each.
  std::uint64_t wire_bits = 0;         ///< Over electrical links, counted on each.
  std::uint64_t regenerated_bits = 0;  ///< Through crosspoints, counted at each.
  std::uint64_t processor_cycles = 0;

  std::uint64_t bits_at_risk = 0;  ///< The bits that bit errors were drawn over.
  std::uint64_t bit_errors = 0;

  void carried_data_in(std::uint64_t slot) {
    first_slot = std::min(first_slot, slot);
    last_slot = std::max(last_slot, slot);
  }
  /// From the first slot that carried data to the last, inclusive.
  std::uint64_t slots() const { return first_slot > last_slot ? 0 : last_slot - first_slot + 1; }
};

}  // namespace lightloom::core

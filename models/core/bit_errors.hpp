#pragma once

#include <cstdint>

#include "lightloom/models/core/activity.hpp"
#include "lightloom/models/core/packet.hpp"
#include "lightloom/models/core/random.hpp"

namespace lightloom::core {

/// A path's bit-error rate, stored as the hazard per bit, -ln(1 - BER). Hazards add, so testing a packet for
/// errors takes one multiplication.
class ErrorRate {
 public:
  ErrorRate() = default;
  explicit ErrorRate(double ber);
  double hazard() const { return hazard_; }

 private:
  double hazard_ = 0;
};

/// Injects independent bit errors into a network's packets. It draws one random number per error, not per
/// bit.
class BitErrors {
 public:
  BitErrors(std::uint64_t seed, PacketPool& packets, Activity& activity);

  /// Returns the packet itself, or a corrupted copy. The payload is at the start of the `line_bits`; an error
  /// in the remaining bits corrupts the framing, so the CRC check fails.
  PacketPtr pass(const PacketPtr& packet, std::uint64_t line_bits, ErrorRate rate) {
    activity_.bits_at_risk += line_bits;
    const double hazard = static_cast<double>(line_bits) * rate.hazard();
    if (hazard > hazard_to_next_error_) return damage(*packet, line_bits, rate);
    hazard_to_next_error_ -= hazard;
    return packet;
  }

 private:
  PacketPtr damage(const Packet& packet, std::uint64_t line_bits, ErrorRate rate);
  double draw();

  Random random_;
  PacketPool& packets_;
  Activity& activity_;
  double hazard_to_next_error_;
};

}  // namespace lightloom::core

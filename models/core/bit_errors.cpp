#include "lightloom/models/core/bit_errors.hpp"

#include <algorithm>
#include <cmath>

namespace lightloom::core {

ErrorRate::ErrorRate(double ber) : hazard_(-std::log1p(-ber)) {}

BitErrors::BitErrors(std::uint64_t seed, PacketPool& packets, Activity& activity)
    : random_(seed, "bit errors"), packets_(packets), activity_(activity), hazard_to_next_error_(draw()) {}

double BitErrors::draw() { return -std::log1p(-random_.fraction()); }

PacketPtr BitErrors::damage(const Packet& packet, std::uint64_t line_bits, ErrorRate rate) {
  PacketPtr damaged = packets_.unshared_copy(packet);
  bool framing_corrupted = false;
  for (std::uint64_t bit = 0;; ++bit) {
    const double remaining = static_cast<double>(line_bits - bit) * rate.hazard();
    if (remaining <= hazard_to_next_error_) {
      hazard_to_next_error_ -= remaining;
      break;
    }
    bit = std::min(line_bits - 1, bit + static_cast<std::uint64_t>(hazard_to_next_error_ / rate.hazard()));
    hazard_to_next_error_ = draw();
    ++activity_.bit_errors;
    if (bit / 8 < damaged->payload.size()) {
      damaged->payload[bit / 8] ^= std::byte{1} << bit % 8;
    } else {
      framing_corrupted = true;
    }
  }
  if (framing_corrupted) damaged->sent_crc = ~damaged->payload_crc();
  return damaged;
}

}  // namespace lightloom::core

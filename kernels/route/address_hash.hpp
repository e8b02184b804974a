#pragma once

#include <cstdint>

namespace lightloom::route {

/// Distributes a shared memory of 2^bits words over the nodes, by a collision-free hash.
struct AddressHash {
  struct Place {
    std::uint32_t node = 0;
    std::uint32_t cell = 0;
  };

  /// With fewer rounds, strided addresses stay clustered.
  static constexpr std::uint32_t rounds = 4;

  std::uint32_t bits = 0;  ///< At most 30.
  std::uint32_t key = 0;

  constexpr Place place_of(std::uint32_t address, std::uint32_t nodes) const {
    const std::uint32_t mask = (1U << bits) - 1;
    // Multiplying by an odd number mixes the low bits into the high bits, and the shift mixes them back.
    std::uint32_t mixed = address;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      mixed = (mixed + (key >> (4 * round))) * 0x9e3779b1U & mask;
      mixed ^= mixed >> ((bits + 1) / 2);
    }
    return {mixed % nodes, mixed / nodes};
  }
};

}  // namespace lightloom::route

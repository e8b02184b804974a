#pragma once

#include <cstdint>

namespace lightloom::fixed {

/// Holds the exact sum of 2^32 words of any format.
using Wide = std::int64_t;

/// A two's-complement word of 8, 16 or 32 bits, whose value is raw / 2^fraction_bits.
struct Format {
  std::uint8_t bits = 32;
  std::uint8_t fraction_bits = 16;

  constexpr Wide max_raw() const { return (Wide{1} << (bits - 1)) - 1; }
  constexpr Wide min_raw() const { return -max_raw() - 1; }
};

struct Narrowed {
  std::int32_t raw = 0;
  bool saturated = false;
};

constexpr Narrowed saturate(Wide value, Format format) {
  if (value > format.max_raw()) return {static_cast<std::int32_t>(format.max_raw()), true};
  if (value < format.min_raw()) return {static_cast<std::int32_t>(format.min_raw()), true};
  return {static_cast<std::int32_t>(value), false};
}

/// Drops `bits` low bits, rounding to nearest with ties away from zero.
constexpr Wide round_off(Wide value, unsigned bits) {
  if (bits == 0) return value;
  const Wide half = Wide{1} << (bits - 1);
  const Wide dropped = value & (2 * half - 1);
  const bool up = value < 0 ? dropped > half : dropped >= half;
  return (value >> bits) + (up ? 1 : 0);
}

/// Adds modulo 2^64. A word corrupted in transit can have any value, so overflow must be well defined.
constexpr Wide wrapping_add(Wide left, Wide right) {
  return static_cast<Wide>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

}  // namespace lightloom::fixed

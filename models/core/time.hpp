#pragma once

#include <cstdint>

namespace lightloom::core {

/// Picoseconds, whatever the time resolution of the SystemC simulation.
using Time = std::uint64_t;
using NodeId = std::uint32_t;

inline constexpr Time never = ~Time{0};

// Using the compiler built-in avoids including <cmath> in every header that needs Time.
inline Time from_ns(double nanoseconds) { return static_cast<Time>(__builtin_llround(nanoseconds * 1e3)); }
constexpr double to_ns(Time time) { return static_cast<double>(time) / 1e3; }
constexpr double to_seconds(Time time) { return static_cast<double>(time) / 1e12; }

inline Time serialisation_time(std::uint64_t bytes, double rate_gbps) {
  return from_ns(static_cast<double>(bytes) * 8 / rate_gbps);
}

}  // namespace lightloom::core

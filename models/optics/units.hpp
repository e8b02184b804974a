#pragma once

#include <cmath>
#include <compare>

namespace lightloom::optics {

struct Decibels {
  double value = 0;

  static Decibels from_ratio(double ratio) { return {10 * std::log10(ratio)}; }
  double ratio() const { return std::pow(10.0, value / 10); }

  friend Decibels operator+(Decibels left, Decibels right) { return {left.value + right.value}; }
  friend Decibels operator-(Decibels left, Decibels right) { return {left.value - right.value}; }
  friend Decibels operator*(Decibels each, double count) { return {each.value * count}; }
  auto operator<=>(const Decibels&) const = default;
};

struct Watts {
  double value = 0;
  auto operator<=>(const Watts&) const = default;
};

struct Dbm {
  double value = 0;

  static Dbm from(Watts power) { return {10 * std::log10(power.value * 1e3)}; }
  Watts watts() const { return {std::pow(10.0, value / 10) * 1e-3}; }

  friend Dbm operator+(Dbm power, Decibels gain) { return {power.value + gain.value}; }
  friend Dbm operator-(Dbm power, Decibels loss) { return {power.value - loss.value}; }
  friend Decibels operator-(Dbm left, Dbm right) { return {left.value - right.value}; }
  auto operator<=>(const Dbm&) const = default;
};

/// A quantity with its tolerance.
template <class Unit>
struct Range {
  Unit min{};
  Unit typ{};
  Unit max{};

  static Range exactly(Unit value) { return {value, value, value}; }

  friend Range operator*(const Range& each, double count) {
    return {each.min * count, each.typ * count, each.max * count};
  }
};

using Loss = Range<Decibels>;

namespace constants {
inline constexpr double electron_charge = 1.602176634e-19;
inline constexpr double boltzmann = 1.380649e-23;
inline constexpr double planck = 6.62607015e-34;
inline constexpr double light_speed = 299'792'458;
}  // namespace constants

}  // namespace lightloom::optics

#pragma once

#include <compare>
#include <cstdint>
#include <type_traits>

#include "lightloom/kernels/fixed/format.hpp"

namespace lightloom::fixed {

/// A number in format qI.F, with the sign counted in I. Arithmetic saturates, and products round to
/// nearest with ties away from zero.
template <int I, int F>
class Q {
  static_assert(I >= 1 && F >= 0 && (I + F == 8 || I + F == 16 || I + F == 32));

 public:
  using Raw = std::conditional_t<I + F == 8, std::int8_t,
                                 std::conditional_t<I + F == 16, std::int16_t, std::int32_t>>;
  static constexpr Format format{I + F, F};

  /// This is inlined, so that a word that is already in range costs nothing to convert.
  [[gnu::always_inline]] static constexpr Q from_raw(Wide raw) {
    constexpr Wide min = format.min_raw();
    constexpr Wide max = format.max_raw();
    Q number;
    number.raw_ = static_cast<Raw>(raw > max ? max : raw < min ? min : raw);
    return number;
  }
  static constexpr Q from_integer(std::int32_t value) { return from_raw(Wide{value} * (Wide{1} << F)); }

  constexpr Raw raw() const { return raw_; }

  friend constexpr Q operator+(Q left, Q right) { return from_raw(Wide{left.raw_} + right.raw_); }
  friend constexpr Q operator-(Q left, Q right) { return from_raw(Wide{left.raw_} - right.raw_); }
  friend constexpr Q operator*(Q left, Q right) {
    return from_raw(round_off(Wide{left.raw_} * right.raw_, F));
  }
  constexpr auto operator<=>(const Q&) const = default;

 private:
  Raw raw_ = 0;
};

/// Sums exactly and saturates once, on reading, because saturating addition is not associative.
template <class Number>
class Accumulator {
 public:
  constexpr void add(Number number) { total_ += number.raw(); }
  constexpr void add(const Accumulator& other) { total_ += other.total_; }
  /// Adds the product, rounded to the format's resolution but not saturated.
  [[gnu::always_inline]] constexpr void add_product(Number left, Number right) {
    // A product is far enough from the ends of its type to round without a branch: adding a half rounds ties
    // up, and one less rounds them down.
    using Product = std::conditional_t<(Number::format.bits > 16), Wide, std::int32_t>;
    constexpr unsigned bits = Number::format.fraction_bits;
    const Product product = Product{left.raw()} * right.raw();
    if constexpr (bits == 0) {
      total_ += product;
    } else {
      total_ += (product + (Product{1} << (bits - 1)) + (product >> (8 * sizeof product - 1))) >> bits;
    }
  }

  constexpr Wide wide() const { return total_; }
  constexpr Number value() const { return Number::from_raw(total_); }
  constexpr bool saturated() const { return saturate(total_, Number::format).saturated; }

 private:
  Wide total_ = 0;
};

}  // namespace lightloom::fixed

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lightloom::core {

/// One component's random stream. Its state is only 12 bytes, so every node can have its own.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view component, std::uint64_t index = 0);

  /// Returns a uniform integer from 0 to `limit` - 1.
  std::uint64_t below(std::uint64_t limit);
  /// Returns a uniform value in [0, 1).
  double fraction();
  /// Samples the geometric distribution, where each trial succeeds with `probability`. The maximum is 2^62.
  std::uint64_t failures_before_success(double probability);

 private:
  /// Holds a boost::random::taus88, whose header is slow to compile.
  alignas(std::uint32_t) std::array<std::byte, 12> engine_;
};

/// Random::failures_before_success, for many draws with one probability.
class Geometric {
 public:
  explicit Geometric(double probability = 1);
  std::uint64_t draw(Random& random) const;

 private:
  double probability_;
  double log_of_failure_;
};

}  // namespace lightloom::core

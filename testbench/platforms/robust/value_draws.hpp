#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/models/core/random.hpp"
#include "lightloom/platforms/scenario/key.hpp"

namespace lightloom::testbench {

/// Generates random values for keys. For a number, a choice or a flag, it needs only the key's declaration.
class ValueDraws {
 public:
  explicit ValueDraws(std::uint64_t seed) : random_(seed, "draws") {}

  /// The fraction of numbers that are drawn from a key's whole range instead of near its default.
  double extremes = 0;

  std::string value_for(const scenario::Key& key);

  std::uint64_t below(std::uint64_t limit) { return random_.below(limit); }
  bool chance(double share) { return random_.fraction() < share; }
  double between(double low, double high) { return low + (high - low) * random_.fraction(); }
  template <class T>
  const T& one_of(const std::vector<T>& all) {
    return all[random_.below(all.size())];
  }

 private:
  double number_for(const scenario::Key& key);
  double anywhere_in(double low, double high);

  core::Random random_;
};

}  // namespace lightloom::testbench

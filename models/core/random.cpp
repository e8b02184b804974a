#include "lightloom/models/core/random.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <type_traits>
#include <vector>

#include <boost/random/seed_seq.hpp>
#include <boost/random/taus88.hpp>
#include <boost/random/uniform_int_distribution.hpp>

namespace lightloom::core {
namespace {

boost::random::taus88& engine_in(std::array<std::byte, 12>& storage) {
  return *std::launder(reinterpret_cast<boost::random::taus88*>(storage.data()));
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view component, std::uint64_t index) {
  std::vector<std::uint64_t> words{seed & 0xffff'ffff, seed >> 32, index & 0xffff'ffff, index >> 32};
  for (const char letter : component) words.push_back(static_cast<unsigned char>(letter));
  std::array<std::uint32_t, 3> state{};
  boost::random::seed_seq(words).generate(state.begin(), state.end());
  auto* first = state.data();
  using Engine = boost::random::taus88;
  static_assert(sizeof(Engine) == sizeof engine_ && alignof(Engine) <= alignof(Random) &&
                std::is_trivially_copyable_v<Engine>);
  new (engine_.data()) Engine(first, first + state.size());
}

[[gnu::flatten]] std::uint64_t Random::below(std::uint64_t limit) {
  return boost::random::uniform_int_distribution<std::uint64_t>(0, limit - 1)(engine_in(engine_));
}

// This equals below(2^53) / 2^53, which takes several times as long.
double Random::fraction() {
  boost::random::taus88& engine = engine_in(engine_);
  const std::int64_t low = engine();
  const std::int64_t high = engine() >> 11;
  return static_cast<double>(high << 32 | low) * 0x1p-53;
}

std::uint64_t Random::failures_before_success(double probability) {
  return Geometric(probability).draw(*this);
}

// Boost's geometric distribution computes log(1 - p), which rounds to 0 at the error rates of a good link.
Geometric::Geometric(double probability)
    : probability_(probability), log_of_failure_(std::log1p(-probability)) {}

std::uint64_t Geometric::draw(Random& random) const {
  constexpr double max_failures = 0x1p62;
  if (probability_ >= 1) return 0;
  if (probability_ <= 0) return static_cast<std::uint64_t>(max_failures);
  return static_cast<std::uint64_t>(std::min(max_failures, std::log1p(-random.fraction()) / log_of_failure_));
}

}  // namespace lightloom::core

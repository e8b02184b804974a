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

std::uint64_t Random::below(std::uint64_t limit) {
  auto& engine = *std::launder(reinterpret_cast<boost::random::taus88*>(engine_.data()));
  return boost::random::uniform_int_distribution<std::uint64_t>(0, limit - 1)(engine);
}

double Random::fraction() {
  constexpr std::uint64_t steps = std::uint64_t{1} << 53;
  return static_cast<double>(below(steps)) / static_cast<double>(steps);
}

std::uint64_t Random::failures_before_success(double probability) {
  constexpr double max_failures = 0x1p62;
  if (probability >= 1) return 0;
  if (probability <= 0) return static_cast<std::uint64_t>(max_failures);
  // Boost's geometric distribution computes log(1 - p), which rounds to 0 at the error rates of a good link.
  return static_cast<std::uint64_t>(
      std::min(max_failures, std::log1p(-fraction()) / std::log1p(-probability)));
}

}  // namespace lightloom::core

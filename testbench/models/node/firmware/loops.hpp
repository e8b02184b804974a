#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// One of the loops that hal::CostTable prices, over arrays of 16-bit or 32-bit words.
struct LoopJob {
  enum class Loop : std::uint32_t { fir, wide_fir, rounded_q15_fir, rounded_q16_dot_product };
  static constexpr std::size_t samples = 400;

  Loop loop;
  std::uint32_t taps;
  std::array<std::int16_t, samples> short_words;
  std::array<std::int32_t, samples> long_words;
  std::int64_t checksum;
};

rt::Routine run_loop(rt::Task& task);

}  // namespace lightloom::testbench

// A kernel: an FIR filter over a signal of which each node holds one block.
#pragma once

#include <array>

#include <lightloom/kernels/rt/routine.hpp>

namespace fir {

inline constexpr std::array<std::int32_t, 4> taps{1, -3, 5, 2};
inline constexpr std::size_t history = taps.size() - 1;

struct Job {
  /// Space for the end of the previous node's block, and then this node's block.
  lightloom::hal::Array<std::int32_t> samples;
  lightloom::hal::Array<std::int32_t> filtered;
};

lightloom::rt::Routine kernel(lightloom::rt::Task& task);

}  // namespace fir

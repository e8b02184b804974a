#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// Instruction sequences, each with its cycles as counted by hand from the manual and as measured.
struct TimingLog {
  struct Sequence {
    std::array<char, 76> text;
    std::uint32_t cycles;   ///< Without the refills.
    std::uint32_t refills;  ///< Taken branches.
    std::uint32_t measured;
  };

  std::uint32_t count;
  std::array<Sequence, 44> sequences;
};

rt::Routine time_sequences(rt::Task& task);

}  // namespace lightloom::testbench

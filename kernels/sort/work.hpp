#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::sort {

/// The comparisons and moves that an algorithm made.
struct Work {
  std::uint64_t compares = 0;
  std::uint64_t moves = 0;
  std::uint64_t wide_compares = 0;  ///< Two-word comparisons, each charged as a wide addition.
  std::uint64_t loops = 0;          ///< Passes over a range, each charged a set-up cost.

  /// Charges the counted work to the task, and resets the counts.
  void charge_to(rt::Task& task) {
    task.charge(compares * task.costs().compare + moves * task.costs().move + loops * task.costs().loop);
    task.charge(wide_compares * task.costs().add);
    *this = {};
  }
};

}  // namespace lightloom::sort

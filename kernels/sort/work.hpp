#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::sort {

/// The comparisons and moves that an algorithm made.
struct Work {
  std::uint64_t compares = 0;
  std::uint64_t moves = 0;
  std::uint64_t wide_compares = 0;  ///< Of two words each, which cost as much as a wide sum.
  std::uint64_t loops = 0;          ///< Passes over a range, each of which takes some setting up.

  /// Starts again from nothing.
  void charge_to(rt::Task& task) {
    task.charge(compares * task.costs().compare + moves * task.costs().move + loops * task.costs().loop);
    task.charge(wide_compares * task.costs().add);
    *this = {};
  }
};

}  // namespace lightloom::sort

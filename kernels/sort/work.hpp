#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::sort {

/// The comparisons and moves that an algorithm made.
struct Work {
  std::uint64_t compares = 0;
  std::uint64_t moves = 0;

  /// Starts again from nothing.
  void charge_to(rt::Task& task) {
    task.charge(compares * task.costs().compare + moves * task.costs().move);
    *this = {};
  }
};

}  // namespace lightloom::sort

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::route {

/// The job of the kernels that move rows of bytes through the message service. A row is one message.
struct PortableJob {
  hal::Array<std::byte> rows;
  std::uint32_t row_bytes = 0;
  std::uint32_t peer = 0;  ///< A broadcast's root, or this node's destination in a permutation.
  /// For a pipelined broadcast, as comm::pipelined_broadcast takes them. With no children it is a binomial
  /// tree.
  std::uint32_t children = 0;
  std::uint32_t chunks = 1;

  std::span<std::byte> row(const rt::Task& task, std::uint32_t index) const {
    return task.memory()[rows].subspan(std::size_t{index} * row_bytes, row_bytes);
  }

  void copy_row(rt::Task& task, std::uint32_t from, std::uint32_t to) const {
    const std::byte* source = row(task, from).data();
    std::byte* target = row(task, to).data();
    std::uint32_t left = row_bytes;
    for (; left >= 4; left -= 4, source += 4, target += 4) __builtin_memcpy(target, source, 4);
    for (; left > 0; --left) *target++ = *source++;
    task.charge(hal::Cycles{(row_bytes + 3) / 4} * (task.costs().move + task.costs().loop / 20));
  }
};

}  // namespace lightloom::route

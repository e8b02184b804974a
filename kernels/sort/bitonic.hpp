#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"
#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::sort {

/// Keys are signed and `key_bytes` wide, and key arrays are sized in bytes. Every node must have the same
/// number of keys, so the host fills up any that has fewer with the largest key.
struct BitonicJob {
  std::uint32_t key_bytes = 4;
  hal::Array<std::byte> keys;
  hal::Array<std::byte> incoming;  ///< As large as `keys`.
  hal::Array<std::byte> spare;     ///< As large as `keys`.
  /// Holds the quicksort's stack, to keep it out of the frame arena.
  alignas(8) std::array<std::byte, 544> stack{};

  hal::Array<std::byte> sorted;  ///< The result: `keys` or `spare`.
};

/// Batcher's bitonic sorting network, in which each comparator is a merge of two nodes' keys. It needs no
/// samples, so a node's memory does not grow with the number of nodes. Node i ends with the i-th share.
rt::Routine bitonic(rt::Task& task);

}  // namespace lightloom::sort

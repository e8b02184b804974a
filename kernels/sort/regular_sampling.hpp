#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/comm/bsp.hpp"
#include "lightloom/kernels/sort/splitters.hpp"

namespace lightloom::sort {

/// The maximum number of keys that a node can receive, if no node starts with more than `max_keys`. A node's
/// share holds p + 1 samples, each the start of a block, and can overlap one more block from each other node.
constexpr std::uint64_t max_received(std::uint64_t max_keys, std::uint32_t nodes) {
  return std::uint64_t{2} * nodes * ((max_keys + nodes - 1) / nodes);
}

/// Keys are signed and `key_bytes` wide, and key arrays are sized in bytes. At least one node must have a
/// key. p is the number of nodes.
struct RegularSamplingJob {
  comm::BspBuffers bsp;
  std::uint32_t key_bytes = 4;
  std::uint32_t key_count = 0;
  hal::Array<std::byte> keys;      ///< Starts with this node's keys. Its capacity is `max_received`.
  hal::Array<std::byte> samples;   ///< p + 1 keys.
  hal::Array<SampleList> lists;    ///< p entries, zeroed.
  hal::Array<std::uint64_t> tree;  ///< 2p entries.
  hal::Array<Splitter> splitters;  ///< p entries.
  std::uint32_t run_keys = 0;      ///< Sorted keys are staged this many at a time. 0 disables staging.
  std::uint32_t merge_keys = 0;    ///< The merge starts when this many keys have arrived. 0 waits for all.

  /// Holds the quicksort's stack and then the merge's, to keep them out of the frame arena.
  alignas(8) std::array<std::byte, 544> stack{};

  // Results.
  hal::Array<std::byte> sorted;
  std::uint32_t received_keys = 0;
};

/// Parallel sorting by regular sampling, in three supersteps. Node i ends with the i-th share of the keys.
rt::Routine regular_sampling(rt::Task& task);

}  // namespace lightloom::sort

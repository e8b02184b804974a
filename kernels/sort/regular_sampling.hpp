#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/comm/bsp.hpp"
#include "lightloom/kernels/sort/splitters.hpp"

namespace lightloom::sort {

/// The most keys that a node can receive, if none starts with more than `max_keys`. A node's share holds
/// p + 1 samples, each the start of a block, and one block from each other node can reach into it.
constexpr std::uint64_t max_received(std::uint64_t max_keys, std::uint32_t nodes) {
  return std::uint64_t{2} * nodes * ((max_keys + nodes - 1) / nodes);
}

/// Keys are signed, of `key_bytes` each, and their arrays are counted in bytes. Some node has a key.
struct RegularSamplingJob {
  comm::BspBuffers bsp;
  std::uint32_t key_bytes = 4;
  std::uint32_t key_count = 0;
  hal::Array<std::byte> keys;      ///< Begins with this node's keys, and has room for `max_received`.
  hal::Array<std::byte> samples;   ///< Room for p + 1 keys.
  hal::Array<SampleList> lists;    ///< p, zeroed.
  hal::Array<std::uint64_t> tree;  ///< 2p.
  hal::Array<Splitter> splitters;  ///< p.
  std::uint32_t run_keys = 0;      ///< Sorted keys are staged this many at a time. 0 stages nothing.
  std::uint32_t merge_keys = 0;    ///< The merge starts when this many have come down. 0 waits for all.

  /// For the quicksort's stack and then the merge's, which would crowd the frame arena.
  alignas(8) std::array<std::byte, 544> stack{};

  // Results.
  hal::Array<std::byte> sorted;
  std::uint32_t received_keys = 0;
};

/// Parallel sorting by regular sampling, in three supersteps. Node i ends with the i-th share of the keys.
rt::Routine regular_sampling(rt::Task& task);

}  // namespace lightloom::sort

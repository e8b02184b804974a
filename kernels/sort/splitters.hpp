#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "lightloom/kernels/hal/memory.hpp"
#include "lightloom/kernels/sort/work.hpp"

namespace lightloom::sort {

/// The index at which primary block `block` of a node's `keys` keys starts. Block `nodes` marks the end.
constexpr std::uint32_t block_start(std::uint32_t block, std::uint32_t keys, std::uint32_t nodes) {
  return static_cast<std::uint32_t>(std::uint64_t{block} * keys / nodes);
}
/// The primary samples are the first key of each block, and the node's last key.
constexpr std::uint32_t sample_position(std::uint32_t sample, std::uint32_t keys, std::uint32_t nodes) {
  return std::min(block_start(sample, keys, nodes), keys - 1);
}

/// One node's primary samples, in the inbox.
struct SampleList {
  std::uint32_t address = 0;
  std::uint32_t keys = 0;  ///< The node's key count. A node with no keys has no samples.
  std::uint32_t taken = 0;
};

/// A secondary sample. Keys are ordered by value, then by node, then by position, so no two are equal.
struct Splitter {
  std::int32_t key = 0;
  std::uint32_t origin = 0;
  std::uint32_t position = 0;
  std::uint32_t own_samples_before = 0;
};

/// Merges the nodes' samples with a loser tree, so the merged list is never stored.
template <class Key>
class SampleMerger {
 public:
  /// `tree` has two entries for each list.
  SampleMerger(hal::Memory memory, std::span<SampleList> lists, std::span<std::uint64_t> tree)
      : memory_(memory), lists_(lists), tree_(tree), nodes_(static_cast<std::uint32_t>(lists.size())) {}

  /// Chooses one splitter per node at evenly spaced ranks, starting with the smallest sample.
  void choose(std::uint32_t own_node, std::span<Splitter> splitters, Work& work) {
    std::uint64_t samples = 0;
    for (const SampleList& list : lists_) samples += list.keys > 0 ? nodes_ + 1 : 0;
    std::uint64_t smallest = build_tree();
    std::uint64_t matches = nodes_ - 1;
    std::uint64_t rank = 0;
    for (std::uint32_t node = 0; node < nodes_; ++node) {
      for (const std::uint64_t wanted = node * samples / nodes_; rank < wanted; ++rank) {
        const auto origin = static_cast<std::uint32_t>(smallest);
        ++lists_[origin].taken;
        smallest = head_of(origin);
        for (std::uint32_t match = (nodes_ + origin) / 2; match > 0; match /= 2, ++matches) {
          const std::uint64_t other = tree_[match];
          tree_[match] = other < smallest ? smallest : other;
          smallest = other < smallest ? other : smallest;
        }
      }
      const auto origin = static_cast<std::uint32_t>(smallest);
      splitters[node] = {static_cast<std::int32_t>((smallest >> 32) ^ sign), origin,
                         sample_position(lists_[origin].taken, lists_[origin].keys, nodes_),
                         lists_[own_node].taken};
    }
    work.wide_compares += matches;
    work.moves += matches;
    work.loops += rank + std::uint64_t{4} * nodes_ + matches / 4;
  }

 private:
  static constexpr std::uint32_t sign = 0x8000'0000;

  /// Packs a list's next sample (high word) with its node (low word). An exhausted list always loses.
  std::uint64_t head_of(std::uint32_t node) const {
    const SampleList& list = lists_[node];
    if (list.keys == 0 || list.taken > nodes_) return ~std::uint64_t{0};
    const Key key = memory_[hal::Array<Key>{list.address, nodes_ + 1}][list.taken];
    return std::uint64_t{static_cast<std::uint32_t>(key) ^ sign} << 32 | node;
  }

  /// Builds the loser tree, and returns the overall winner.
  std::uint64_t build_tree() {
    for (std::uint32_t node = 0; node < nodes_; ++node) tree_[nodes_ + node] = head_of(node);
    for (std::uint32_t match = nodes_ - 1; match > 0; --match)
      tree_[match] = std::min(tree_[2 * match], tree_[2 * match + 1]);
    const std::uint64_t winner = tree_[1];
    for (std::uint32_t match = 1; match < nodes_; ++match)
      tree_[match] = std::max(tree_[2 * match], tree_[2 * match + 1]);
    return winner;
  }

  hal::Memory memory_;
  std::span<SampleList> lists_;
  std::span<std::uint64_t> tree_;
  std::uint32_t nodes_;
};

}  // namespace lightloom::sort

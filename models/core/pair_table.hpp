#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "lightloom/models/core/pool.hpp"

namespace lightloom::core {

/// A hash table with linear probing that holds state for the node pairs that currently have traffic. Under
/// light load every message opens and closes an entry, so values are recycled to avoid allocation: a new
/// entry may hold the value that a closed entry left, and the caller must reinitialise it.
template <class T>
class PairTable {
 public:
  struct Opened {
    std::uint32_t index;
    bool is_new;
  };

  Opened open(std::uint64_t pair) {
    if (2 * open_count_ >= slots_.size()) grow();
    Slot& slot = slots_[slot_of(pair)];
    if (slot.index != none) return {slot.index, false};
    ++open_count_;
    slot = {pair, values_.reuse()};
    return {slot.index, true};
  }

  /// Throws std::out_of_range unless the pair is open.
  std::uint32_t index_of(std::uint64_t pair) const {
    const std::uint32_t index = slots_[slot_of(pair)].index;
    if (index == none) throw std::out_of_range("this pair of nodes has no traffic");
    return index;
  }

  /// The pair must be open.
  void close(std::uint64_t pair) {
    std::size_t gap = slot_of(pair);
    values_.release(slots_[gap].index);
    --open_count_;
    // Backward-shift deletion. A lookup stops at an empty slot, so any entry whose probe sequence crosses the
    // gap must move into it.
    for (std::size_t slot = wrap(gap + 1); slots_[slot].index != none; slot = wrap(slot + 1)) {
      if (wrap(slot - home_slot(slots_[slot].pair)) >= wrap(slot - gap))
        slots_[std::exchange(gap, slot)] = slots_[slot];
    }
    slots_[gap] = {};
  }

  /// Fetches what `open` or `close` will need for this pair into the host's cache.
  void prefetch(std::uint64_t pair) const { __builtin_prefetch(&slots_[home_slot(pair)]); }

  /// References and indices stay valid while the pair is open.
  T& operator[](std::uint64_t index) { return values_[index]; }
  const T& operator[](std::uint64_t index) const { return values_[index]; }

  /// Returns the open pairs in ascending order.
  std::vector<std::uint64_t> open_pairs() const {
    std::vector<std::uint64_t> pairs;
    for (const Slot& slot : slots_) {
      if (slot.index != none) pairs.push_back(slot.pair);
    }
    std::ranges::sort(pairs);
    return pairs;
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Slot {
    std::uint64_t pair = 0;
    std::uint32_t index = none;
  };

  std::size_t wrap(std::size_t slot) const { return slot & (slots_.size() - 1); }
  std::size_t home_slot(std::uint64_t pair) const {
    constexpr std::uint64_t multiplier = 0x9e37'79b9'7f4a'7c15;
    const std::uint64_t mixed = pair * multiplier;
    return (mixed ^ mixed >> 32) * multiplier >> std::countl_zero(slots_.size() - 1);
  }
  /// Returns the slot that holds `pair`, or the empty slot where it would be inserted.
  std::size_t slot_of(std::uint64_t pair) const {
    std::size_t slot = home_slot(pair);
    while (slots_[slot].index != none && slots_[slot].pair != pair) slot = wrap(slot + 1);
    return slot;
  }
  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.index != none) slots_[slot_of(slot.pair)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t open_count_ = 0;
  Pool<T> values_;
};

}  // namespace lightloom::core

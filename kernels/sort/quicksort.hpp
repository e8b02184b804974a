#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "lightloom/kernels/sort/work.hpp"

namespace lightloom::sort {

/// An incremental quicksort that finishes the smallest keys first. Like introsort, it falls back to heapsort
/// on a range that has been split too often, so the worst case is O(n log n).
template <class Key>
class Quicksort {
 public:
  /// Accepts at most 2^30 keys.
  explicit Quicksort(std::span<Key> keys) : keys_(keys.data()) {
    const auto count = static_cast<std::uint32_t>(keys.size());
    pending_[0] = {count, 2 * static_cast<std::uint32_t>(std::bit_width(count))};
  }

  bool done() const { return depth_ == 0; }

  /// Sorts until `count` more keys, or all keys, are in their final places, and returns those keys.
  std::span<Key> next_run(std::uint32_t count, Work& work) {
    const std::uint32_t first = sorted_;
    while (depth_ > 0 && sorted_ - first < count) {
      Range& range = pending_[depth_ - 1];
      const std::span<Key> keys(keys_ + sorted_, range.end - sorted_);
      work.loops += 2;
      if (keys.size() > insertion_sort_limit && range.splits_left > 0) {
        pending_[depth_++] = {sorted_ + partition(keys, work), --range.splits_left};
        continue;
      }
      keys.size() > insertion_sort_limit ? heap_sort(keys, work) : insertion_sort(keys, work);
      sorted_ = range.end;
      --depth_;
    }
    return {keys_ + first, sorted_ - first};
  }

 private:
  /// A range starts at the end of the next range in `pending_`.
  struct Range {
    std::uint32_t end;
    std::uint32_t splits_left;
  };
  static constexpr std::size_t insertion_sort_limit = 12;

  static void compare_swap(Key& left, Key& right, Work& work) {
    ++work.compares;
    if (!(right < left)) return;
    std::swap(left, right);
    work.moves += 2;
  }

  /// Block partitioning: moves `low` and `high` inwards one block at a time. The misplaced keys of a block
  /// are listed before any is swapped, so no branch depends on a comparison.
  static void partition_blocks(Key*& low, Key*& high, Key pivot, Work& work) {
    constexpr std::uint8_t block = 32;
    std::array<std::uint8_t, block> lefts;
    std::array<std::uint8_t, block> rights;
    std::size_t left_count = 0;
    std::size_t right_count = 0;
    while (high - low > 2 * block) {
      if (left_count == 0) {
        for (std::uint8_t offset = block; offset > 0; --offset) {
          lefts[left_count] = offset;
          left_count += !(low[offset] < pivot);
        }
        work.compares += block;
      }
      if (right_count == 0) {
        for (std::uint8_t offset = block; offset > 0; --offset) {
          rights[right_count] = offset;
          right_count += !(pivot < *(high - offset));
        }
        work.compares += block;
      }
      work.moves += 2 * std::min(left_count, right_count);
      while (left_count > 0 && right_count > 0)
        std::swap(low[lefts[--left_count]], *(high - rights[--right_count]));
      if (left_count == 0) low += block;
      if (right_count == 0) high -= block;
    }
  }

  /// Hoare partition with a median-of-three pivot. Both scans stop at keys equal to the pivot, so a range of
  /// equal keys splits evenly.
  static std::uint32_t partition(std::span<Key> keys, Work& work) {
    Key* low = keys.data();
    Key* high = low + keys.size() - 1;
    Key& middle = keys[keys.size() / 2];
    compare_swap(*low, middle, work);
    compare_swap(middle, *high, work);
    compare_swap(*low, middle, work);
    const Key pivot = middle;
    partition_blocks(low, high, pivot, work);
    const std::ptrdiff_t gap = high - low;
    std::uint64_t swaps = 0;
    for (;; ++swaps) {
      while (*++low < pivot) {
      }
      while (pivot < *--high) {
      }
      if (low >= high) break;
      std::swap(*low, *high);
    }
    // Each step of a scan is one comparison.
    work.compares += static_cast<std::uint64_t>(gap - (high - low));
    work.moves += 2 * swaps;
    return static_cast<std::uint32_t>(low - keys.data());
  }

  static void insertion_sort(std::span<Key> keys, Work& work) {
    Work counted;
    for (std::size_t next = 1; next < keys.size(); ++next) {
      const Key key = keys[next];
      std::size_t hole = next;
      for (; hole > 0 && key < keys[hole - 1]; --hole) keys[hole] = keys[hole - 1];
      keys[hole] = key;
      counted.compares += next - hole + (hole > 0 ? 1 : 0);
      counted.moves += next - hole + 1;
    }
    work.compares += counted.compares;
    work.moves += counted.moves;
  }

  static void sift_down(std::span<Key> heap, std::size_t hole, Work& work) {
    const Key key = heap[hole];
    for (std::size_t child = 2 * hole + 1; child < heap.size(); child = 2 * hole + 1) {
      const bool has_sibling = child + 1 < heap.size();
      if (has_sibling && heap[child] < heap[child + 1]) ++child;
      work.compares += has_sibling ? 2 : 1;
      if (!(key < heap[child])) break;
      heap[std::exchange(hole, child)] = heap[child];
      ++work.moves;
    }
    heap[hole] = key;
    ++work.moves;
  }

  static void heap_sort(std::span<Key> keys, Work& work) {
    for (std::size_t root = keys.size() / 2; root-- > 0;) sift_down(keys, root, work);
    for (std::size_t end = keys.size() - 1; end > 0; --end) {
      std::swap(keys[0], keys[end]);
      work.moves += 2;
      sift_down(keys.first(end), 0, work);
    }
  }

  Key* keys_;
  std::uint32_t sorted_ = 0;
  std::uint32_t depth_ = 1;
  std::array<Range, 64> pending_;
};

}  // namespace lightloom::sort

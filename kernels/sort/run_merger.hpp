#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "lightloom/kernels/sort/work.hpp"

namespace lightloom::sort {

/// Merges sorted runs as they arrive, pairing runs of equal merge depth. The runs must lie in arrival order
/// in one buffer, whose consumed part is reused as the second work area.
template <class Key>
class RunMerger {
 public:
  /// `arrivals` is the start of the runs' buffer, and `spare` must be large enough for all the keys.
  RunMerger(Key* arrivals, Key* spare) : arrivals_(arrivals), spare_(spare) {}

  void add(std::span<Key> run, Work& work) {
    if (run.empty()) return;
    runs_[count_++] = {run.data(), static_cast<std::uint32_t>(run.size()), 0, false};
    keys_ += runs_[count_ - 1].size;
    while (count_ > 1 && runs_[count_ - 1].merges == runs_[count_ - 2].merges) merge_last_two(work);
  }

  /// The result lies in either buffer.
  std::span<Key> finish(Work& work) {
    while (count_ > 1) merge_last_two(work);
    return count_ == 0 ? std::span(spare_, 0) : std::span(runs_[0].first, runs_[0].size);
  }

 private:
  struct Run {
    Key* first;
    std::uint32_t size;
    std::uint8_t merges;
    bool in_spare;
  };

  /// Writes the result to the buffer that does not hold the left run. If the right run is in that buffer, it
  /// starts at least the left run's length into the result, so no key is overwritten before it is read.
  void merge_last_two(Work& work) {
    const Run second = runs_[--count_];
    Run& first = runs_[count_ - 1];
    const std::uint32_t size = first.size + second.size;
    Key* const result = (first.in_spare ? arrivals_ : spare_) + (keys_ - size);

    const Key* left = first.first;
    const Key* right = second.first;
    const Key* const left_end = left + first.size;
    const Key* const right_end = right + second.size;
    Key* out = result;
    while (left != left_end && right != right_end) {
      const bool take_right = *right < *left;
      *out++ = take_right ? *right : *left;
      right += take_right;
      left += !take_right;
    }
    work.compares += static_cast<std::uint64_t>(out - result);
    while (left != left_end) *out++ = *left++;
    while (right != right_end) *out++ = *right++;
    work.moves += size;
    first = {result, size, static_cast<std::uint8_t>(first.merges + 1), !first.in_spare};
  }

  Key* arrivals_;
  Key* spare_;
  std::uint32_t keys_ = 0;
  std::size_t count_ = 0;
  std::array<Run, 24> runs_;  ///< Enough for a run from each of 2^23 nodes.
};

}  // namespace lightloom::sort

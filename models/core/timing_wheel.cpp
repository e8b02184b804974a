#include "lightloom/models/core/timing_wheel.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace lightloom::core {

Time TimingWheel::next() const {
  const std::uint32_t bucket = first_bucket();
  return bucket == none || halted_ ? never : buckets_[bucket].earliest;
}

std::size_t TimingWheel::pending() const {
  std::size_t count = calls_.size();
  for (std::uint32_t call = free_; call != none; call = calls_[call].follower) --count;
  return count;
}

void TimingWheel::run_until(Time limit) {
  while (!halted_) {
    const std::uint32_t bucket = first_bucket();
    if (bucket == none || buckets_[bucket].earliest > limit) {
      if (limit != never) now_ = std::max(now_, limit);
      return;
    }
    now_ = cursor_ = buckets_[bucket].earliest;
    // A bucket of the lowest level holds one time. A higher one is spread over the levels below.
    const bool due = bucket >> level_bits == 0;
    if (due && open_train(now_).when == now_) open_train(now_) = {};
    for (std::uint32_t train = detach(bucket); train != none;) {
      const std::uint32_t next_train = calls_[train].next;
      due ? run_train(train) : link(train);
      train = next_train;
    }
  }
}

void TimingWheel::run_train(std::uint32_t first) {
  for (std::uint32_t index = first; index != none && !halted_;) {
    const Action action = calls_[index].action;
    index = std::exchange(calls_[index].follower, std::exchange(free_, index));
    action.callback(action.object, action.argument);
  }
}

void TimingWheel::grow() {
  free_ = static_cast<std::uint32_t>(calls_.size());
  calls_.push_back({.follower = none});
}

void TimingWheel::start_train(Time when, std::uint32_t call, bool early) {
  if (when < now_) throw std::logic_error("a model asked the timing wheel for a time in the past");
  calls_[call].when = when;
  calls_[call].early = early;
  link(call);
}

void TimingWheel::link(std::uint32_t call) {
  const Time when = calls_[call].when;
  const auto level = static_cast<unsigned>(std::bit_width((when ^ cursor_) | 1U) - 1) / level_bits;
  const auto place = static_cast<std::uint32_t>(when >> (level * level_bits)) & ((1U << level_bits) - 1);
  Bucket& bucket = buckets_[level << level_bits | place];
  if (bucket.head == none) {
    occupancy_[level].words[place / 64] |= std::uint64_t{1} << place % 64;
    occupancy_[level].words_in_use |= std::uint64_t{1} << place / 64;
  }
  const std::uint32_t before = calls_[call].early ? std::exchange(bucket.last_early, call) : bucket.tail;
  calls_[call].next = std::exchange(before == none ? bucket.head : calls_[before].next, call);
  if (before == bucket.tail) bucket.tail = call;
  bucket.earliest = std::min(bucket.earliest, when);
}

std::uint32_t TimingWheel::first_bucket() const {
  for (unsigned level = 0; level < level_count; ++level) {
    const Occupancy& occupancy = occupancy_[level];
    if (occupancy.words_in_use == 0) continue;
    const auto word = static_cast<unsigned>(std::countr_zero(occupancy.words_in_use));
    return level << level_bits | word * 64 | static_cast<unsigned>(std::countr_zero(occupancy.words[word]));
  }
  return none;
}

std::uint32_t TimingWheel::detach(std::uint32_t bucket) {
  Occupancy& occupancy = occupancy_[bucket >> level_bits];
  const std::uint32_t word = bucket / 64 % 64;
  occupancy.words[word] &= ~(std::uint64_t{1} << bucket % 64);
  if (occupancy.words[word] == 0) occupancy.words_in_use &= ~(std::uint64_t{1} << word);
  return std::exchange(buckets_[bucket], {}).head;
}

}  // namespace lightloom::core

#include "lightloom/models/core/timing_wheel.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace lightloom::core {

Time TimingWheel::next() const {
  if (stopped_) return never;
  if (has_interrupted_events()) return now_;
  const std::uint32_t bucket = first_bucket();
  return bucket == none ? never : events_[buckets_[bucket]].earliest;
}

std::size_t TimingWheel::pending() const {
  std::size_t count = events_.size();
  for (std::uint32_t event = free_; event != none; event = events_[event].next_in_batch) --count;
  return count;
}

void TimingWheel::run_until(Time limit) {
  run_events_until(limit);
  if (!stopped_ && limit != never) now_ = std::max(now_, limit);
}

[[gnu::flatten]] void TimingWheel::run_events_until(Time limit) {
  if (has_interrupted_events())
    run_due_events(std::exchange(resume_event_, none), std::exchange(resume_batch_, none));
  while (!stopped_) {
    const std::uint32_t bucket = first_bucket();
    if (bucket == none) return;
    const Event& state = events_[buckets_[bucket]];
    if (state.earliest > limit) return;
    now_ = cursor_ = state.earliest;
    mark_empty(bucket);
    // Unless they are all due, the bucket's batches cascade to the levels below.
    std::uint32_t batch = state.head;
    if (state.has_one_time) {
      open_batch(now_) = {};  // If this closes the batch of another time, that only starts a new one.
      run_due_events(none, batch);
      continue;
    }
    while (batch != none) link(std::exchange(batch, events_[batch].next_batch));
  }
}

inline void TimingWheel::run_due_events(std::uint32_t event, std::uint32_t batch) {
  while (!stopped_) {
    if (event == none) {
      if (batch == none) return;
      event = std::exchange(batch, events_[batch].next_batch);
    }
    const Action action = events_[event].action;
    event = std::exchange(events_[event].next_in_batch, std::exchange(free_, event));
    if (event != none) {
      // The events and objects of a large network do not fit in the host's cache.
      const Event& next = events_[event];
      upcoming_ = next.action;
      __builtin_prefetch(next.action.object);
      __builtin_prefetch(static_cast<const char*>(next.action.object) + 64);
      __builtin_prefetch(&events_[next.next_in_batch == none ? event : next.next_in_batch]);
    } else {
      upcoming_.callback = nullptr;
    }
    action.callback(action.object, action.argument);
    if (--until_heartbeat_ == 0) {
      until_heartbeat_ = events_per_heartbeat;
      if (heartbeat_) heartbeat_();
    }
  }
  resume_event_ = event;
  resume_batch_ = batch;
}

void TimingWheel::grow() {
  free_ = static_cast<std::uint32_t>(events_.size());
  events_.push_back({.next_in_batch = none});
}

[[gnu::flatten]] void TimingWheel::start_batch(Time when, std::uint32_t event, bool early) {
  if (when < now_) throw std::logic_error("a model scheduled a timing wheel event in the past");
  events_[event].when = when;
  events_[event].early = early;
  link(event);
}

void TimingWheel::link(std::uint32_t event) {
  const Time when = events_[event].when;
  constexpr unsigned missing_bits = level_bits - first_level_bits;
  const auto level =
      static_cast<unsigned>(std::bit_width((when ^ cursor_) | 1U) - 1 + missing_bits) / level_bits;
  const unsigned shift = std::max(level * level_bits, missing_bits) - missing_bits;
  const auto index = static_cast<std::uint32_t>(when >> shift) & ((1U << level_bits) - 1);
  std::uint32_t& holder = buckets_[level << level_bits | index];
  std::uint64_t& word = occupancy_[level].words[index / 64];
  Event& linked = events_[event];
  if ((word >> index % 64 & 1U) == 0) {
    word |= std::uint64_t{1} << index % 64;
    occupancy_[level].words_in_use |= std::uint64_t{1} << index / 64;
    levels_in_use_ |= 1U << level;
    holder = linked.head = linked.tail = event;
    linked.next_batch = none;
    linked.earliest = when;
    linked.last_early = linked.early ? event : none;
    linked.has_one_time = true;
    return;
  }
  Event& bucket = events_[holder];
  const std::uint32_t before = linked.early ? std::exchange(bucket.last_early, event) : bucket.tail;
  linked.next_batch = std::exchange(before == none ? bucket.head : events_[before].next_batch, event);
  if (before == bucket.tail) bucket.tail = event;
  bucket.has_one_time = bucket.has_one_time && when == bucket.earliest;
  bucket.earliest = std::min(bucket.earliest, when);
}

std::uint32_t TimingWheel::first_bucket() const {
  if (levels_in_use_ == 0) return none;
  const auto level = static_cast<unsigned>(std::countr_zero(levels_in_use_));
  const auto word = static_cast<unsigned>(std::countr_zero(occupancy_[level].words_in_use));
  return level << level_bits | word * 64 |
         static_cast<unsigned>(std::countr_zero(occupancy_[level].words[word]));
}

// This has no branches, because the host could not predict them.
void TimingWheel::mark_empty(std::uint32_t bucket) {
  Occupancy& occupancy = occupancy_[bucket >> level_bits];
  const std::uint32_t word = bucket / 64 % 64;
  occupancy.words[word] &= ~(std::uint64_t{1} << bucket % 64);
  occupancy.words_in_use &= ~(static_cast<std::uint64_t>(occupancy.words[word] == 0) << word);
  levels_in_use_ &= ~(static_cast<unsigned>(occupancy.words_in_use == 0) << (bucket >> level_bits));
}

}  // namespace lightloom::core

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "lightloom/models/core/time.hpp"

namespace lightloom::core {

/// An event queue, implemented as a hierarchical timing wheel with picosecond resolution. Events for the same
/// time run in the order in which they were scheduled. An event cannot be cancelled: pass a generation count
/// as its argument, and ignore stale ones in the callback.
class TimingWheel {
 public:
  /// Schedules a call of `object.*Method` at `when`, which must not be before `now()`. The method takes
  /// either no parameter or `argument`.
  template <auto Method, class Object>
  void at(Time when, Object& object, std::uint64_t argument = 0) {
    insert(when, {invoke<Method, Object>, &object, argument});
  }
  /// As `at`, but the event runs before those that `at` has scheduled for the same time. Message sources use
  /// this so that their order relative to the fabric's events does not depend on when they were scheduled,
  /// which lets a replay reproduce that order.
  template <auto Method, class Object>
  void early_at(Time when, Object& object, std::uint64_t argument = 0) {
    insert_early(when, {invoke<Method, Object>, &object, argument});
  }

  /// Within an event: the object of the next event, if that is known to call `Method`, and otherwise null.
  /// The wheel prefetches the start of that object, and the caller can prefetch what it points to.
  template <auto Method, class Object>
  const Object* upcoming() const {
    return upcoming_.callback == invoke<Method, Object> ? static_cast<const Object*>(upcoming_.object)
                                                        : nullptr;
  }

  Time now() const { return now_; }
  Time last_call() const { return cursor_; }
  /// The time of the earliest event, or `never` if there is none or the wheel is halted or paused.
  Time next() const;

  /// The number of pending events. This walks the free list, so it takes linear time.
  std::size_t pending() const;
  /// Runs every event up to and including `limit`, and advances `now()` to `limit`.
  void run_until(Time limit);
  /// As `run_until`, but leaves `now()` at the time of the last event.
  void run_events_until(Time limit);
  /// Calls `observer` between events, about once in a thousand. It may halt the wheel.
  void set_heartbeat(std::function<void()> observer) { heartbeat_ = std::move(observer); }
  /// Stops the wheel after the current event.
  void halt() { halted_ = stopped_ = true; }
  bool is_halted() const { return halted_; }
  /// As `halt`, but after `resume` the wheel continues with the next event.
  void pause() { stopped_ = true; }
  void resume() { stopped_ = halted_; }

 private:
  using Callback = void (*)(void*, std::uint64_t);
  static constexpr unsigned level_bits = 12;
  static constexpr unsigned level_count = 6;
  /// Level 0 is short, so that a bucket of level 1 spans only 256 ps. Its events then seldom need to cascade.
  static constexpr unsigned first_level_bits = 8;
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::uint32_t events_per_heartbeat = 1024;

  struct Action {
    Callback callback;
    void* object;
    std::uint64_t argument;
  };
  /// Clocked models schedule many events for the same few times. Events for one time are chained into a
  /// batch, and only the first event of a batch is linked into a bucket.
  struct alignas(64) Event {
    Action action;
    std::uint32_t next_in_batch;  ///< Also links the free list.
    std::uint32_t next_batch;     ///< The first event of the next batch in the same bucket.
    Time when;
    // The event that was linked into an empty bucket holds that bucket's state. The buckets themselves are
    // then small enough to stay in the host's cache.
    Time earliest;
    std::uint32_t head;
    std::uint32_t tail;
    std::uint32_t last_early;
    bool has_one_time;
    bool early;  ///< Of this event's own batch.
  };
  /// A batch to which events can still be appended. These are cached by a hash of their time.
  struct OpenBatch {
    Time when = never;
    std::uint32_t last = none;
  };
  /// A two-level bitmap of the non-empty buckets among the 4096 of one level.
  struct Occupancy {
    std::uint64_t words_in_use = 0;
    std::array<std::uint64_t, 64> words{};
  };

  template <auto Method, class Object>
  static void invoke(void* target, [[maybe_unused]] std::uint64_t value) {
    if constexpr (std::is_invocable_v<decltype(Method), Object&>) {
      (static_cast<Object*>(target)->*Method)();
    } else {
      (static_cast<Object*>(target)->*Method)(value);
    }
  }

  OpenBatch& open_batch(Time when) { return open_batches_[when * 0x9e37'79b9'7f4a'7c15 >> 56]; }

  std::uint32_t new_event(const Action& action) {
    if (free_ == none) grow();
    Event& event = events_[free_];
    event.action = action;
    return std::exchange(free_, std::exchange(event.next_in_batch, none));
  }
  [[gnu::always_inline]] void insert(Time when, const Action& action) {
    OpenBatch& batch = open_batch(when);
    const std::uint32_t event = new_event(action);
    if (batch.when == when && batch.last != none) {
      events_[batch.last].next_in_batch = event;
    } else {
      start_batch(when, event, false);
    }
    batch = {when, event};
  }
  void insert_early(Time when, const Action& action) { start_batch(when, new_event(action), true); }

  bool has_interrupted_events() const { return (resume_event_ & resume_batch_) != none; }
  void grow();
  void start_batch(Time when, std::uint32_t event, bool early);
  void run_due_events(std::uint32_t event, std::uint32_t batch);
  void link(std::uint32_t event);
  std::uint32_t first_bucket() const;
  void mark_empty(std::uint32_t bucket);

  std::vector<Event> events_;
  /// The event that holds each non-empty bucket's state.
  std::vector<std::uint32_t> buckets_ = std::vector<std::uint32_t>(level_count << level_bits);
  std::array<Occupancy, level_count> occupancy_;
  std::array<OpenBatch, 256> open_batches_;
  std::uint32_t free_ = none;
  unsigned levels_in_use_ = 0;  ///< One bit per level.
  Time cursor_ = 0;             ///< The time of the latest event. Bucket positions are relative to it.
  Time now_ = 0;
  /// The rest of the current batch, and the batches after it, when the wheel stopped among due events.
  std::uint32_t resume_event_ = none;
  std::uint32_t resume_batch_ = none;
  Action upcoming_{};
  std::uint32_t until_heartbeat_ = events_per_heartbeat;
  bool halted_ = false;
  bool stopped_ = false;  ///< Halted or paused.
  std::function<void()> heartbeat_;
};

}  // namespace lightloom::core

#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "lightloom/models/core/time.hpp"

namespace lightloom::core {

/// A hierarchical timing wheel, exact to the picosecond. Calls for one time are made in the order asked.
/// A call cannot be withdrawn: pass a generation count as the argument, and ignore stale ones.
class TimingWheel {
 public:
  /// Calls `object.*Method` at `when`, which is not before `now()`. The method takes nothing, or an integer.
  template <auto Method, class Object>
  void at(Time when, Object& object, std::uint64_t argument = 0) {
    insert(when, {invoke<Method, Object>, &object, argument});
  }
  /// The same, but ahead of the calls that `at` has asked for that time. Whatever makes messages acts so. Its
  /// place among the fabric's calls then does not depend on when it asked, and a replay can take the same
  /// place.
  template <auto Method, class Object>
  void early_at(Time when, Object& object, std::uint64_t argument = 0) {
    insert_early(when, {invoke<Method, Object>, &object, argument});
  }

  Time now() const { return now_; }
  Time last_call() const { return cursor_; }
  /// The time of the earliest call; `never` if there is none, or the wheel is halted.
  Time next() const;

  /// The calls still to be made. This counts them one by one.
  std::size_t pending() const;
  /// Makes every call up to and including `limit`, and moves `now()` there.
  void run_until(Time limit);
  /// No call is made after the present one.
  void halt() { halted_ = true; }

 private:
  using Callback = void (*)(void*, std::uint64_t);
  static constexpr unsigned level_bits = 12;
  static constexpr unsigned level_count = 6;
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Action {
    Callback callback;
    void* object;
    std::uint64_t argument;
  };
  /// Clocked models ask for the same few times again and again. Such calls form a train, and only its first
  /// is sorted into buckets.
  struct Call {
    Action action;
    std::uint32_t follower;  ///< In its train, or among the free calls.
    std::uint32_t next;      ///< The next train of its bucket.
    Time when;
    bool early;
  };
  /// A train that can still take calls.
  struct OpenTrain {
    Time when = never;
    std::uint32_t last = none;
  };
  struct Bucket {
    Time earliest = never;
    std::uint32_t head = none;
    std::uint32_t tail = none;
    std::uint32_t last_early = none;
  };
  /// Two layers of bits say which of a level's 4096 buckets are in use.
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

  OpenTrain& open_train(Time when) { return open_trains_[when * 0x9e37'79b9'7f4a'7c15 >> 56]; }

  std::uint32_t new_call(const Action& action) {
    if (free_ == none) grow();
    Call& call = calls_[free_];
    call.action = action;
    return std::exchange(free_, std::exchange(call.follower, none));
  }
  void insert(Time when, const Action& action) {
    OpenTrain& train = open_train(when);
    const std::uint32_t call = new_call(action);
    if (train.when == when && train.last != none) {
      calls_[train.last].follower = call;
    } else {
      start_train(when, call, false);
    }
    train = {when, call};
  }
  void insert_early(Time when, const Action& action) { start_train(when, new_call(action), true); }

  void grow();
  void start_train(Time when, std::uint32_t call, bool early);
  void run_train(std::uint32_t first);
  void link(std::uint32_t call);
  std::uint32_t first_bucket() const;
  std::uint32_t detach(std::uint32_t bucket);

  std::vector<Call> calls_;
  std::vector<Bucket> buckets_ = std::vector<Bucket>(level_count << level_bits);
  std::array<Occupancy, level_count> occupancy_;
  std::array<OpenTrain, 256> open_trains_;
  std::uint32_t free_ = none;
  Time cursor_ = 0;  ///< Buckets are relative to this: the time of the last call.
  Time now_ = 0;
  bool halted_ = false;
};

}  // namespace lightloom::core

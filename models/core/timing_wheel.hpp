#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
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
    insert(when, &object, argument, invoke<Method, Object>, false);
  }
  /// The same, but ahead of the calls that `at` has asked for that time. Whatever makes messages acts so. Its
  /// place among the fabric's calls then does not depend on when it asked, and a replay can take the same
  /// place.
  template <auto Method, class Object>
  void early_at(Time when, Object& object, std::uint64_t argument = 0) {
    insert(when, &object, argument, invoke<Method, Object>, true);
  }

  Time now() const { return now_; }
  Time last_call() const { return cursor_; }
  /// The time of the earliest call; `never` if there is none, or the wheel is halted.
  Time next() const;

  /// Makes every call up to and including `limit`, and moves `now()` there.
  void run_until(Time limit);
  /// No call is made after the present one.
  void halt() { halted_ = true; }

 private:
  using Callback = void (*)(void*, std::uint64_t);
  static constexpr unsigned level_bits = 12;
  static constexpr unsigned level_count = 6;
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Call {
    Time when;
    Callback callback;
    void* object;
    std::uint64_t argument;
    std::uint32_t next;
    bool early;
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

  void insert(Time when, void* object, std::uint64_t argument, Callback callback, bool early);
  void link(std::uint32_t call);
  std::uint32_t first_bucket() const;
  std::uint32_t detach(std::uint32_t bucket);

  std::vector<Call> calls_;
  std::vector<Bucket> buckets_ = std::vector<Bucket>(level_count << level_bits);
  std::array<Occupancy, level_count> occupancy_;
  std::uint32_t free_ = none;
  Time cursor_ = 0;  ///< Buckets are relative to this: the time of the last call.
  Time now_ = 0;
  bool halted_ = false;
};

}  // namespace lightloom::core

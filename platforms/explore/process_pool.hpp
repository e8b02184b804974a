#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include <sys/types.h>

#include "lightloom/platforms/explore/blocked_signals.hpp"

namespace lightloom::explore {

/// The cores that this process may use.
std::size_t usable_cores();

/// Runs functions in forked processes, because SystemC can elaborate only once per process. No child outlives
/// the pool or the parent process.
class ProcessPool {
 public:
  struct Ending {
    std::size_t tag = 0;
    std::string answer;  ///< What the function returned, if `failure` is empty.
    std::string failure;
    bool timed_out = false;
  };

  ProcessPool() = default;
  ProcessPool(const ProcessPool&) = delete;
  ProcessPool& operator=(const ProcessPool&) = delete;
  ~ProcessPool();

  /// A `timeout_s` of 0 means no timeout.
  void start(std::size_t tag, const std::function<std::string()>& work, double timeout_s = 0);
  /// Waits up to one second for a child to end, and returns nothing if none does. Throws Interrupted.
  std::optional<Ending> next_ending();
  std::size_t running() const { return children_.size(); }

 private:
  struct Child {
    std::size_t tag;
    int result_file;
  };

  std::optional<Ending> reap();

  BlockedSignals signals_;
  std::map<pid_t, Child> children_;
};

}  // namespace lightloom::explore

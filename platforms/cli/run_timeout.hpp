#pragma once

#include <atomic>

#include "lightloom/platforms/explore/background_thread.hpp"

namespace lightloom::cli {

/// Ends a run after a time on the wall clock. A simulation is asked to stop, and gives its partial result. In
/// an earlier phase there is no result, so the process says how far it got and exits.
class RunTimeout {
 public:
  RunTimeout(double seconds, bool json);

  /// From now on, the simulation polls the flag that this returns.
  const std::atomic<bool>& hand_to_simulation() {
    is_polled_ = true;
    return has_expired_;
  }

 private:
  std::atomic<bool> is_polled_ = false;
  std::atomic<bool> has_expired_ = false;
  explore::BackgroundThread thread_;
};

}  // namespace lightloom::cli

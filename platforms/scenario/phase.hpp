#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "lightloom/models/core/time.hpp"
#include "lightloom/models/support/progress.hpp"

namespace lightloom::scenario {

/// What the process is doing, and how far it has got.
struct PhaseState {
  const char* name = "working";
  std::chrono::steady_clock::time_point start;
  std::optional<double> done;  ///< From 0 to 1.
  double done_at_start = 0;
  std::uint64_t runs = 0;  ///< If not 0, `done` is a share of this many runs.
  std::optional<core::Time> simulated;

  /// As in "simulating: 37%, 12.5 us simulated".
  std::string describe() const;
  /// Assumes that the phase goes on at its mean rate so far.
  std::optional<double> seconds_left(std::chrono::steady_clock::time_point now) const;
};

/// Names the work that the process does in a scope, for the progress line and for a timeout's message. Phases
/// nest, and the innermost is the current one.
class Phase {
 public:
  /// `name` must be a string literal, such as "planning".
  explicit Phase(const char* name);
  /// A phase that counts runs, of which an earlier process may have done some.
  Phase(const char* name, std::uint64_t runs_done, std::uint64_t runs);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase();

  void set_done(std::optional<double> share);
  void set_done(std::uint64_t done, std::uint64_t total);
  void set_simulated(core::Time time);
  ProgressCallback callback();

  /// Any thread may call this.
  static PhaseState current();

 private:
  PhaseState outer_;
  PhaseState state_;
};

/// `done` / `total`, if `total` is not 0.
std::optional<double> share_of(std::uint64_t done, std::uint64_t total);

}  // namespace lightloom::scenario

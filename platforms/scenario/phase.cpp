#include "lightloom/platforms/scenario/phase.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include <fmt/core.h>

namespace lightloom::scenario {
namespace {

/// There is no lock, because a sweep forks while another thread reads this. A reader may see fields of two
/// phases, for one redraw.
struct {
  std::atomic<const char*> name = PhaseState().name;
  std::atomic<std::chrono::steady_clock::time_point> start;
  std::atomic<double> done = -1;
  std::atomic<double> done_at_start;
  std::atomic<std::uint64_t> runs;
  std::atomic<core::Time> simulated = core::never;
} published_phase;

void publish(const PhaseState& state) {
  constexpr std::memory_order relaxed = std::memory_order_relaxed;
  published_phase.name.store(state.name, relaxed);
  published_phase.start.store(state.start, relaxed);
  published_phase.done.store(state.done.value_or(-1), relaxed);
  published_phase.done_at_start.store(state.done_at_start, relaxed);
  published_phase.runs.store(state.runs, relaxed);
  published_phase.simulated.store(state.simulated.value_or(core::never), relaxed);
}

}  // namespace

std::string PhaseState::describe() const {
  std::string figures;
  if (done && runs > 0) {
    figures = fmt::format("{} of {} runs", std::llround(*done * static_cast<double>(runs)), runs);
  } else if (done) {
    figures = fmt::format("{:.0f}%", std::floor(100 * *done));
  }
  if (simulated)
    figures += fmt::format("{}{:.1f} us simulated", done ? ", " : "", core::to_ns(*simulated) / 1e3);
  return figures.empty() ? name : fmt::format("{}: {}", name, figures);
}

std::optional<double> PhaseState::seconds_left(std::chrono::steady_clock::time_point now) const {
  if (!done || *done <= done_at_start || *done >= 1) return std::nullopt;
  return std::chrono::duration<double>(now - start).count() * (1 - *done) / (*done - done_at_start);
}

Phase::Phase(const char* name) : Phase(name, 0, 0) {}

Phase::Phase(const char* name, std::uint64_t runs_done, std::uint64_t runs)
    : outer_(current()),
      state_{name, std::chrono::steady_clock::now(), share_of(runs_done, runs),
             share_of(runs_done, runs).value_or(0), runs} {
  publish(state_);
}

Phase::~Phase() { publish(outer_); }

void Phase::set_done(std::optional<double> share) {
  state_.done = share ? std::optional(std::clamp(*share, 0.0, 1.0)) : std::nullopt;
  publish(state_);
}

void Phase::set_done(std::uint64_t done, std::uint64_t total) { set_done(share_of(done, total)); }

void Phase::set_simulated(core::Time time) {
  state_.simulated = time;
  publish(state_);
}

ProgressCallback Phase::callback() {
  return [this](std::uint64_t done, std::uint64_t total) { set_done(done, total); };
}

PhaseState Phase::current() {
  const double done = published_phase.done;
  const core::Time simulated = published_phase.simulated;
  return {published_phase.name,
          published_phase.start,
          done >= 0 ? std::optional(done) : std::nullopt,
          published_phase.done_at_start,
          published_phase.runs,
          simulated != core::never ? std::optional(simulated) : std::nullopt};
}

std::optional<double> share_of(std::uint64_t done, std::uint64_t total) {
  if (total == 0) return std::nullopt;
  return static_cast<double>(done) / static_cast<double>(total);
}

}  // namespace lightloom::scenario

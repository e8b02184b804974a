#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "lightloom/platforms/scenario/usage.hpp"
#include "lightloom/platforms/workloads/traffic/traffic_runs.hpp"

namespace lightloom::workloads {
namespace {

constexpr core::Time longest_phase = 1'000'000'000'000'000;  // The maximum that the keys allow.
constexpr double warm_up_share = 0.25;
constexpr double window_share = 0.75;
constexpr double min_measured_messages = 100;
/// With an overload of x, the latency reaches x times the run's length. A window of 50 latencies therefore
/// rules out an overload of 2%.
constexpr double latencies_per_window = 50;
constexpr double min_latencies_per_window = 20;

}  // namespace

// An automatic phase may yet be extended, and a saturated network takes the whole of its time to drain.
std::optional<double> SteadyTraffic::progress(const core::Context& shared, core::NodeId /*nodes*/) const {
  return scenario::share_of(shared.now(), times_.warm_up + times_.window + (at_close_ ? times_.drain : 0));
}

double SteadyTraffic::work_per_message() const {
  // Filling and checking this many bytes costs about as much as a packet does.
  constexpr std::uint32_t bytes_per_work_unit = 256;
  return std::ceil(static_cast<double>(injection.message_bytes) /
                   std::min(service().fabric().payload_bytes(), bytes_per_work_unit));
}

double SteadyTraffic::work_done() const {
  // The hop count accounts for the cost of long routes and failed attempts.
  constexpr double hops_per_work_unit = 16;
  return std::max(static_cast<double>(created) * work_per_message(),
                  static_cast<double>(context().activity.hops) / hops_per_work_unit);
}

double SteadyTraffic::work_allowed() const {
  return std::max({2e6, 1000 * static_cast<double>(injection.senders.size()), 16 * work_per_message()});
}

bool SteadyTraffic::extend(core::Time& phase, double share) {
  const bool is_affordable = 2 * (work_done() - work_before_phase_) <= share * work_allowed();
  if (!is_affordable || injection.load == 0 || phase == 0 || 2 * phase > longest_phase) return false;
  phase *= 2;
  return true;
}

void SteadyTraffic::limit_initial_times() {
  const double work_rate = work_per_message() * static_cast<double>(injection.senders.size()) *
                           injection.load / injection.message_time();
  const auto limit = [&](core::Time& phase, double share) {
    if (work_rate * static_cast<double>(phase) > share * work_allowed())
      phase = static_cast<core::Time>(std::ceil(share * work_allowed() / work_rate));
  };
  if (times_.automatic_warm_up) limit(times_.warm_up, warm_up_share);
  if (times_.automatic_window) limit(times_.window, window_share);
  if (times_.automatic_drain) limit(times_.drain, window_share);
}

void SteadyTraffic::begin() {
  limit_initial_times();
  context().wheel.early_at<&SteadyTraffic::end_warm_up>(times_.warm_up, *this);
  generate(rule_, ~std::uint64_t{0});
}

bool SteadyTraffic::is_filling() const { return static_cast<double>(context().now()) < 2 * scales().transit; }

void SteadyTraffic::end_warm_up() {
  if (times_.automatic_warm_up && is_filling() && extend(times_.warm_up, warm_up_share))
    return context().wheel.early_at<&SteadyTraffic::end_warm_up>(times_.warm_up, *this);
  measuring = true;
  at_open_ = snapshot();
  work_before_phase_ = work_done();
  context().wheel.early_at<&SteadyTraffic::end_window>(times_.warm_up + times_.window, *this);
}

std::uint64_t SteadyTraffic::measured_messages() const {
  return (at_close_ ? at_close_->backlog : backlog()).total().created - at_open_->backlog.total().created;
}

bool SteadyTraffic::window_covers_latency(double times) const {
  const core::Time paused =
      std::min(service().fabric().paused_time() + context().failures.longest_recovery(), longest_latency());
  return arrived > 0 &&
         static_cast<double>(times_.window) >= times * static_cast<double>(longest_latency() - paused);
}

bool SteadyTraffic::window_has_enough_messages() const {
  return static_cast<double>(measured_messages()) >= min_measured_messages * scales().dispersion;
}

void SteadyTraffic::end_window() {
  TrafficSnapshot now = snapshot();
  const Saturation saturation = judge_saturation(*at_open_, now, scales());
  const bool is_settled = saturation == Saturation::certain ||
                          (window_covers_latency(latencies_per_window) && window_has_enough_messages());
  if (times_.automatic_window && !is_settled && extend(times_.window, window_share))
    return context().wheel.early_at<&SteadyTraffic::end_window>(times_.warm_up + times_.window, *this);

  measuring = false;
  at_close_ = std::move(now);
  work_before_phase_ = work_done();
  saturated_ = saturation != Saturation::no;
  if (times_.automatic_drain) times_.drain = std::max(times_.drain, times_.window);
  context().wheel.at<&SteadyTraffic::end_drain>(at_close_->time + times_.drain, *this);
  wind_down();
}

void SteadyTraffic::message_arrived(bool measured) {
  if (measured) ++measured_arrivals_;
  if (at_close_) wind_down();
}

// The load stays on until the measured messages have arrived. Otherwise the last of them would cross an
// emptying network.
void SteadyTraffic::wind_down() {
  if (is_generating() && (saturated_ || measured_arrivals_ == measured_messages())) {
    // The time after a short window may reveal an overload that the window did not.
    const bool has_seen_much_more = context().now() - at_close_->time > times_.window;
    if (!saturated_ && has_seen_much_more)
      saturated_ = judge_saturation(*at_open_, snapshot(), scales()) != Saturation::no;
    stop_generating();
  }
  if (in_flight() == 0) context().wheel.halt();
}

// The other callbacks at this time run first, so that an empty timing wheel means a stall.
void SteadyTraffic::end_drain() { context().wheel.at<&SteadyTraffic::check_drain>(context().now(), *this); }

void SteadyTraffic::check_drain() {
  stalled_ = fabric_has_stopped();
  if (is_generating() && !stalled_)
    saturated_ = judge_saturation(*at_open_, snapshot(), scales()) != Saturation::no;
  const bool wants_more = !stalled_ && ((is_generating() && !saturated_) || is_filling());
  if (times_.automatic_drain && wants_more && extend(times_.drain, window_share))
    return context().wheel.at<&SteadyTraffic::end_drain>(at_close_->time + times_.drain, *this);
  context().wheel.halt();
}

void SteadyTraffic::add_figures(scenario::Result& result) {
  // A fault can end the run before the window opens or closes.
  const TrafficSnapshot start = at_open_.value_or(TrafficSnapshot());
  const TrafficSnapshot end = at_close_ ? *at_close_ : snapshot();
  const core::Time span = end.time - start.time;
  add_loads(start, end, result);
  scenario::set_utilisation(end.usage_since(start), span, result);
  const double integral = end.backlog.integral(end.time) - start.backlog.integral(start.time);
  result.backlog = {start.backlog.total().waiting(), end.backlog.total().waiting(),
                    span > 0 ? integral / static_cast<double>(span) : 0, saturated_};
  if (times_.automatic_warm_up) result.scenario.set("workload.warmup_ns", core::to_ns(times_.warm_up));
  if (times_.automatic_window) result.scenario.set("workload.duration_ns", core::to_ns(times_.window));
  if (times_.automatic_drain) result.scenario.set("workload.drain_ns", core::to_ns(times_.drain));

  if (stalled_) fail_as_stalled(result);
  if (!result.passed() || !at_close_) return;
  if (saturated_) result.status = "saturated";
  add_warnings(result);
}

void SteadyTraffic::add_warnings(scenario::Result& result) const {
  if (created == 0) return;
  const double window_ns = core::to_ns(times_.window);
  if (saturated_) {
    result.warn("the network is saturated, so its latency grows with the length of the run");
  } else if (!window_covers_latency(min_latencies_per_window)) {
    result.warn(
        fmt::format("the window of {:.0f} ns is too short relative to the latency to rule out saturation; "
                    "lengthen workload.duration_ns",
                    window_ns));
  } else if (!window_has_enough_messages()) {
    result.warn(fmt::format(
        "the window holds only {} messages, so its figures are imprecise; lengthen workload.duration_ns",
        measured_messages()));
  }
  // Under saturation the rest of the latency comes from the backlog, which no warm-up would stabilise.
  if (core::to_ns(times_.warm_up) < (saturated_ ? result.latency_ns.flight : result.latency_ns.mean)) {
    result.warn(
        "the warm-up is shorter than a message's time in the network, so the window starts before the "
        "network has filled; "
        "lengthen workload.warmup_ns");
  }
  if (const std::uint64_t missing = measured_messages() - measured_arrivals_; missing > 0) {
    result.warn(
        fmt::format("the latency excludes {} of the window's {} messages, which had not arrived when "
                    "workload.drain_ns ran out",
                    missing, measured_messages()));
  }
  if (const core::Time paused = at_close_->paused - at_open_->paused; 100 * paused > times_.window) {
    result.warn(
        fmt::format("the fabric was paused for {:.0f}% of the window, which its load and latency include",
                    100 * core::to_ns(paused) / window_ns));
  }
}

}  // namespace lightloom::workloads

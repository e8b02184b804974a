#include "lightloom/platforms/workloads/traffic_runs.hpp"

#include <cmath>

#include "lightloom/platforms/scenario/usage.hpp"

namespace lightloom::workloads {
namespace {

void fail_as_stalled(std::uint64_t in_flight, scenario::Result& result) {
  result.fail(core::fault::stall,
              fmt::format("{} messages wait for the fabric, which has stopped moving", in_flight));
}

}  // namespace

void SteadyTraffic::begin() {
  context().wheel.early_at<&SteadyTraffic::open_window>(times_.warm_up, *this);
  context().wheel.early_at<&SteadyTraffic::close_window>(times_.warm_up + times_.window, *this);
  context().wheel.at<&SteadyTraffic::end_drain>(times_.warm_up + times_.window + times_.drain, *this);
  generate(rule_, ~std::uint64_t{0});
}

void SteadyTraffic::open_window() {
  measuring = true;
  at_open_ = counts();
}

void SteadyTraffic::close_window() {
  measuring = false;
  at_close_ = counts();
  // In a steady state the backlog only fluctuates.
  const auto before = static_cast<double>(at_open_.in_flight);
  const auto after = static_cast<double>(at_close_->in_flight);
  const auto made = static_cast<double>(created - at_open_.created);
  saturated_ = after - before > 0.01 * made + 4 * std::sqrt(before + after);
  wind_down();
}

void SteadyTraffic::message_arrived(bool measured) {
  if (measured) ++measured_arrivals_;
  if (at_close_) wind_down();
}

// The load stays on until the measured messages are through, or the last of them would have an easy ride.
void SteadyTraffic::wind_down() {
  if (saturated_ || measured_arrivals_ == at_close_->created - at_open_.created) stop_generating();
  if (in_flight() == 0) context().wheel.halt();
}

// The other calls of this instant go first, so that an empty wheel means a stall.
void SteadyTraffic::end_drain() { context().wheel.at<&SteadyTraffic::give_up>(context().now(), *this); }

void SteadyTraffic::give_up() {
  stalled_ = context().wheel.next() == core::never;
  saturated_ = saturated_ || measured_arrivals_ < at_close_->created - at_open_.created;
  context().wheel.halt();
}

void SteadyTraffic::add_figures(scenario::Result& result) {
  // A fault can end the run before the window closes.
  const Counts end = at_close_ ? *at_close_ : counts();
  const bool opened = at_close_ || measuring;
  const core::Time span =
      at_close_ ? times_.window : context().wheel.last_call() - (opened ? times_.warm_up : 0);
  result.fields
      .set("load.offered",
           injection.load_of((end.created - at_open_.created) * injection.message_bytes, span))
      .set("load.accepted", injection.load_of(end.bytes - at_open_.bytes, span));

  std::vector<core::ResourceUse> usage = end.usage;
  for (std::size_t index = 0; index < at_open_.usage.size(); ++index)
    usage[index].busy -= at_open_.usage[index].busy;
  scenario::set_utilisation(usage, span, result);

  if (stalled_) fail_as_stalled(in_flight(), result);
  if (saturated_ && result.passed()) result.fields.set("status", "saturated");
}

void BatchTraffic::begin() {
  measuring = true;
  generate(phases_.front(), messages_);
}

void BatchTraffic::message_arrived(bool /*measured*/) {
  if (arrived < (phase_ends_.size() + 1) * messages_ * injection.senders.size()) return;
  phase_ends_.push_back(context().now());
  if (phase_ends_.size() == phases_.size()) return context().wheel.halt();
  generate(phases_[phase_ends_.size()], messages_);
}

void BatchTraffic::add_figures(scenario::Result& result) {
  const core::Time span = context().wheel.last_call();
  scenario::Value::List ends;
  for (const core::Time end : phase_ends_) ends.emplace_back(core::to_ns(end));
  result.fields.set("load.offered", injection.load_of(created * injection.message_bytes, span))
      .set("load.accepted", injection.load_of(arrived_bytes, span))
      .set("phase_ends_ns", std::move(ends));
  if (phase_ends_.size() < phases_.size() && result.passed()) fail_as_stalled(in_flight(), result);
}

}  // namespace lightloom::workloads

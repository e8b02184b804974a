#include "lightloom/platforms/workloads/traffic/traffic_runs.hpp"

namespace lightloom::workloads {

std::optional<double> BatchTraffic::progress(const core::Context& /*shared*/, core::NodeId /*nodes*/) const {
  const std::size_t begun = std::min(phase_ends_.size() + 1, phases_.size());
  return scenario::share_of(arrived_bytes, expected_ / begun * phases_.size() * injection.message_bytes);
}

void BatchTraffic::begin() {
  measuring = true;
  expected_ = messages_ * generate(phases_.front(), messages_);
}

void BatchTraffic::message_arrived(bool /*measured*/) {
  if (arrived < expected_) return;
  phase_ends_.push_back(context().now());
  if (phase_ends_.size() == phases_.size()) return context().wheel.halt();
  expected_ += messages_ * generate(phases_[phase_ends_.size()], messages_);
}

void BatchTraffic::add_figures(scenario::Result& result) {
  add_loads({}, snapshot(), result);
  scenario::Value::List ends;
  for (const core::Time end : phase_ends_) ends.emplace_back(core::to_ns(end));
  result.own_fields.set("phase_ends_ns", std::move(ends));
  if (phase_ends_.size() < phases_.size() && result.passed()) fail_as_stalled(result);
}

}  // namespace lightloom::workloads

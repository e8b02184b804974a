#include "lightloom/platforms/systems/figures.hpp"

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget_figures.hpp"
#include "lightloom/platforms/systems/budget_findings.hpp"

namespace lightloom::systems {
namespace {

void add_slots(const RunPlan& plan, const core::Activity& activity, scenario::Value& fields) {
  const core::SlotTiming slot = plan.slotted()->slot_timing();
  fields.set("slots", activity.slots())
      .set("slot_ns.total", core::to_ns(slot.length()))
      .set("slot_ns.guard", core::to_ns(slot.guard))
      .set("slot_ns.serialisation", core::to_ns(slot.serialisation))
      .set("slot_ns.flight", core::to_ns(slot.flight))
      .set("slot_ns.work", core::to_ns(slot.work));
  const planning::Plan* schedule = plan.schedule();
  if (schedule == nullptr) return;
  if (schedule->formula) {
    fields.set("schedule.formula", schedule->formula->text)
        .set("schedule.formula_slots", schedule->formula->slots);
  }
  fields.set("schedule.lower_bound", schedule->lower_bound);
}

void add_messages(const core::Context& context, scenario::Value& fields) {
  const core::MessageCounts& messages = context.activity.messages;
  fields.set("messages.created", messages.created)
      .set("messages.delivered", messages.delivered)
      .set("messages.dropped", messages.dropped)
      .set("messages.pending", messages.created - messages.delivered - messages.dropped)
      .set("messages.retransmitted", messages.retransmitted)
      .set("messages.delivered_bytes", messages.delivered_bytes)
      .set("hops", context.activity.hops);

  const core::Histogram& totals = context.latency.totals();
  const core::LatencyStatistics::Parts parts = context.latency.mean_parts();
  const auto in_ns = [&totals](auto time) {
    return totals.count() == 0 ? scenario::Value() : scenario::Value(static_cast<double>(time) / 1e3);
  };
  fields.set("latency_ns.mean", in_ns(totals.mean()))
      .set("latency_ns.p50", in_ns(totals.percentile(0.5)))
      .set("latency_ns.p99", in_ns(totals.percentile(0.99)))
      .set("latency_ns.max", in_ns(totals.max()))
      .set("latency_ns.queueing", in_ns(parts.queueing))
      .set("latency_ns.arbitration", in_ns(parts.arbitration))
      .set("latency_ns.serialisation", in_ns(parts.serialisation))
      .set("latency_ns.flight", in_ns(parts.flight));
  const core::Histogram& in_order = context.latency.in_order();
  fields.set("latency_ns.in_order.mean", in_ns(in_order.mean()))
      .set("latency_ns.in_order.p50", in_ns(in_order.percentile(0.5)))
      .set("latency_ns.in_order.p99", in_ns(in_order.percentile(0.99)))
      .set("latency_ns.in_order.max", in_ns(in_order.max()));
}

void add_hardware(const scenario::HardwareCounts& counts, scenario::Value& fields) {
  fields.set("hardware.transmitters", counts.transmitters)
      .set("hardware.receivers", counts.receivers)
      .set("hardware.wavelengths", counts.wavelengths)
      .set("hardware.couplers", counts.couplers)
      .set("hardware.routers", counts.optical_routers + counts.electrical_routers)
      .set("hardware.amplifiers", counts.amplifiers)
      .set("hardware.crosspoints", counts.crosspoints);
}

}  // namespace

void add_run_figures(const RunPlan& plan, const core::Context& context, scenario::Result& result) {
  result.remarks = plan.remarks;
  scenario::Value& fields = result.fields;
  fields.set("fabric", plan.fabric->title())
      .set("nodes", plan.fabric->nodes())
      .set("line_rate_gbps", plan.fabric->line_rate_gbps())
      .set("time_ns", core::to_ns(context.wheel.last_call()));
  if (plan.slotted() != nullptr) add_slots(plan, context.activity, fields);
  add_messages(context, fields);
  add_hardware(plan.fabric->hardware(), fields);
  if (plan.fabric->components() != nullptr) {
    fields.set("budget", worst_budget(*plan.fabric))
        .set("errors.bits", context.activity.bits_at_risk)
        .set("errors.bit_errors", context.activity.bit_errors);
    std::vector<std::string> problems = plan.fabric->broken_paths();
    for (const PathFailure& failure : path_failures(*plan.fabric)) problems.push_back(failure.problem);
    if (!problems.empty()) result.warn("the budget does not close: " + scenario::joined(problems, "; "));
    warn_about_budget(*plan.fabric, result);
  }
  plan.energy.report(context.activity, context.wheel.last_call(), fields);
  plan.fabric->describe(result);
}

}  // namespace lightloom::systems

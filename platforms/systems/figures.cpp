#include "lightloom/platforms/systems/figures.hpp"

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget_figures.hpp"
#include "lightloom/platforms/systems/budget_findings.hpp"
#include "lightloom/platforms/systems/lane_counts.hpp"
#include "lightloom/platforms/systems/yield_figures.hpp"

namespace lightloom::systems {
namespace {

void add_slots(const RunPlan& plan, const core::Activity& activity, scenario::Result& result) {
  const core::SlotTiming& slot = *plan.slot;
  result.slots = activity.slots();
  result.slot_ns = {core::to_ns(slot.length()),
                    core::to_ns(slot.guard),
                    core::to_ns(slot.serialisation),
                    core::to_ns(slot.flight),
                    core::to_ns(slot.work),
                    core::to_ns(slot.decoding),
                    slot.pipelined};
  const planning::Plan* schedule = plan.schedule();
  if (schedule == nullptr) return;
  if (slot.pipelined && slot.work > slot.overhang()) {
    result.warn(
        "the processors' work outlasts the flight, so pipelined slots may only delay dependent steps; "
        "set node.offload = true, or fabric.pipelined_slots = false");
  }
  result.schedule = {.lower_bound = schedule->lower_bound};
  if (!schedule->formula) return;
  result.schedule->formula = schedule->formula->text;
  result.schedule->formula_slots = schedule->formula->slots;
}

scenario::LatencyDistribution distribution_of(const core::Histogram& times) {
  return {times.mean() / 1e3, core::to_ns(times.percentile(0.5)), core::to_ns(times.percentile(0.99)),
          core::to_ns(times.max())};
}

scenario::LatencyFigures latency_figures(const core::LatencyStatistics& latency) {
  if (latency.totals().count() == 0) return {};
  const core::LatencyStatistics::Parts parts = latency.mean_parts();
  return {distribution_of(latency.totals()), parts.queueing / 1e3, parts.arbitration / 1e3,
          parts.serialisation / 1e3,         parts.flight / 1e3,   distribution_of(latency.in_order())};
}

void add_budget(const scenario::FabricDesign& fabric, scenario::Result& result) {
  result.budget = budget_of_fabric(fabric);
  result.rings = ring_figures(*fabric.components());
  std::vector<std::string> problems = fabric.broken_paths();
  for (const PathFailure& failure : path_failures(fabric)) problems.push_back(failure.problem);
  if (!problems.empty()) result.warn("the budget does not close: " + scenario::joined(problems, "; "));
  warn_about_budget(fabric, result);
}

void warn_of_estimates(const core::EstimatedTraffic& estimated, scenario::Result& result) {
  const double busiest_gbps = 8 * static_cast<double>(estimated.busiest_port_bytes) / result.time_ns;
  result.warn(
      fmt::format("{} messages were loosely timed, as if the fabric were idle, while the busiest port "
                  "carried {:.3g}% of its "
                  "line rate; the slots, utilisation, bit errors and traces leave them out",
                  estimated.messages, 100 * busiest_gbps / result.line_rate_gbps));
}

}  // namespace

scenario::Result start_result(scenario::Result::Kind kind, const scenario::Value& resolved,
                              const scenario::FabricDesign& fabric) {
  scenario::Result result;
  result.kind = kind;
  result.scenario = resolved;
  result.fabric = fabric.title();
  result.nodes = fabric.nodes();
  result.line_rate_gbps = fabric.line_rate_gbps();
  return result;
}

scenario::Result run_figures(const RunPlan& plan, const core::Context& context) {
  scenario::Result result = start_result(scenario::Result::Kind::run, plan.resolved, *plan.fabric);
  core::Activity activity = context.activity;
  activity.scale_packets(plan.coarsening());
  const core::Time run_time =
      plan.direct() != nullptr ? plan.direct()->run_time(context) : context.run_time();
  const core::MessageCounts& messages = activity.messages;
  const scenario::HardwareCounts counts = lane_counts(*plan.fabric);
  result.algorithm = plan.workload->algorithm();
  result.remarks = plan.remarks;
  result.time_ns = core::to_ns(run_time);
  result.messages = {.created = messages.created,
                     .delivered = messages.delivered,
                     .dropped = messages.dropped,
                     .pending = messages.created - messages.delivered - messages.dropped,
                     .retransmitted = messages.retransmitted,
                     .delivered_bytes = messages.delivered_bytes};
  result.hops = activity.hops;
  result.latency_ns = latency_figures(context.latency);
  result.hardware = {counts.transmitters,
                     counts.receivers,
                     counts.wavelengths,
                     counts.couplers,
                     counts.optical_routers + counts.electrical_routers,
                     counts.amplifiers,
                     counts.crosspoints,
                     ring_count(*plan.fabric)};
  if (plan.slot) add_slots(plan, activity, result);
  if (plan.fabric->components() != nullptr) {
    add_budget(*plan.fabric, result);
    result.errors = {activity.bits_at_risk, activity.bit_errors};
    if (result.budget->has_fec) {
      result.errors = {activity.bits_at_risk, activity.bit_errors, activity.codewords,
                       activity.corrected_codewords, activity.uncorrectable_codewords};
    }
    if (plan.yield) add_yield(*plan.fabric, *plan.yield, result);
  }
  plan.energy.report(activity, run_time, result);
  if (activity.estimated.messages > 0) warn_of_estimates(activity.estimated, result);
  result.synchronise_fields();
  plan.fabric->describe(result);
  result.synchronise_fields();
  return result;
}

}  // namespace lightloom::systems

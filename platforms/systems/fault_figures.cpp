#include "lightloom/platforms/systems/fault_figures.hpp"

#include <algorithm>

#include "lightloom/platforms/scenario/failure_script.hpp"

namespace lightloom::systems {
namespace {

scenario::FaultFigures::Event event_figures(const core::Context& context, core::Failures::EventIndex index) {
  using enum core::FailureEvent::Action;
  const core::FailureEvent& event = context.failures.events()[index];
  const core::Failures::Outcome& outcome = context.failures.outcome(index);
  scenario::FaultFigures::Event figures{
      .time_ns = core::to_ns(event.time),
      .action = std::string(scenario::name_of(event.action)),
      .target = event.target,
      .happened = event.time <= context.run_time() || outcome.lost_packets > 0,
      .lost_packets = outcome.lost_packets};
  if (event.action == degrade) figures.db = event.loss_db;
  const core::Time recovered = std::max(event.time + context.failures.detection(), outcome.last_settled);
  if (event.action == fail && figures.happened && outcome.unsettled_packets == 0 && !context.first_fault())
    figures.recovery_ns = core::to_ns(recovered - event.time);
  return figures;
}

}  // namespace

void add_fault_figures(const core::Context& context, std::uint64_t relayed_packets,
                       scenario::Result& result) {
  scenario::FaultFigures& faults = result.faults.emplace();
  faults.detection_ns = core::to_ns(context.failures.detection());
  faults.relayed_packets = relayed_packets;
  bool has_recovered = true;
  for (core::Failures::EventIndex index = 0; index < context.failures.events().size(); ++index) {
    const scenario::FaultFigures::Event& event = faults.events.emplace_back(event_figures(context, index));
    faults.lost_packets += event.lost_packets;
    faults.recovery_ns = std::max(faults.recovery_ns, event.recovery_ns);
    if (event.happened && event.action == "fail" && !event.recovery_ns) has_recovered = false;
  }
  if (!has_recovered) faults.recovery_ns.reset();

  const auto missed = std::ranges::find(faults.events, false, &scenario::FaultFigures::Event::happened);
  const auto happened = missed - faults.events.begin();
  result.remarks.push_back(
      {"faults",
       fmt::format("{} event{}; {} packet{} lost{}{}", happened, happened == 1 ? "" : "s",
                   faults.lost_packets, faults.lost_packets == 1 ? "" : "s",
                   relayed_packets > 0 ? fmt::format(", {} relayed", relayed_packets) : "",
                   faults.recovery_ns ? fmt::format("; recovery within {:.1f} ns", *faults.recovery_ns)
                   : has_recovered    ? ""
                                      : "; no recovery")});
  if (missed != faults.events.end() && !context.first_fault())
    result.warn(fmt::format("the run ended before faults.script could {} {}, at {} ns", missed->action,
                            missed->target, missed->time_ns));
}

}  // namespace lightloom::systems

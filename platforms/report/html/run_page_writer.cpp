#include "lightloom/platforms/report/html/run_page_writer.hpp"

#include <algorithm>

#include "lightloom/platforms/report/html/pages.hpp"
#include "lightloom/platforms/report/html/usage_maps.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::report {
namespace {

constexpr std::uint64_t opening_slots = 96;
constexpr std::size_t max_task_slices = 400;

/// The latency in nanoseconds at each half per cent of the messages, from 0 to 100.
scenario::Value::List latency_quantiles(const core::Histogram& latencies) {
  constexpr int steps = 200;
  scenario::Value::List quantiles;
  for (int step = 0; step <= steps && latencies.count() > 0; ++step)
    quantiles.emplace_back(core::to_ns(latencies.percentile(std::max(1e-12, 1.0 * step / steps))));
  return quantiles;
}

/// The scripted events and the changes of topology that happened during the run.
scenario::Value::List event_marks(const scenario::Result& result) {
  scenario::Value::List marks;
  const auto mark = [&marks](double time_ns, const std::string& action, const std::string& target) {
    marks.push_back(scenario::Value().set("time_ns", time_ns).set("action", action).set("target", target));
  };
  for (const scenario::FaultFigures::Event& event : result.faults.value_or(scenario::FaultFigures()).events) {
    if (event.happened) mark(event.time_ns, event.action, event.target);
  }
  for (const scenario::Value& change : result.own_fields.list("reconfiguration.changes"))
    mark(change.number("start_ns").value_or(0), "change to", change.text("topology"));
  return marks;
}

}  // namespace

RunPageWriter::RunPageWriter(std::ostream& out, systems::System& system)
    : out_(out),
      system_(system),
      slotted_(system.plan().slotted() != nullptr),
      design_(design_views(system.plan())) {}

void RunPageWriter::hopped(const core::Hop& hop) {
  const std::uint32_t factor = system_.plan().coarsening();
  schedule_.add(factor * (slotted_ ? hop.slot : hop.time / 1000), hop.from, hop.packet.tag);
  matrix_.add(hop.to, hop.from);
  if (!slotted_ || factor > 1) return;
  // Start at a multiple of 8, so that the axis has round ticks.
  if (!opens_at_) opens_at_ = hop.slot / 8 * 8;
  if (hop.slot >= *opens_at_ && hop.slot < *opens_at_ + opening_slots)
    opening_.add(hop.slot - *opens_at_, hop.from, hop.packet.tag);
}

void RunPageWriter::task_switched(core::Time time, core::NodeId node, const char* task) {
  if (node != 0 || task_slices_.size() == max_task_slices) return;
  if (open_slice_) task_slices_.push_back(open_slice_->set("end_ns", core::to_ns(time)));
  open_slice_.reset();
  if (task != nullptr) open_slice_.emplace().set("task", task).set("start_ns", core::to_ns(time));
}

void RunPageWriter::message_moved(const core::MessageEvent& event) {
  if (event.step == core::MessageEvent::Step::delivered)
    deliveries_.add_delivery(event.time, event.bytes, event.time - event.created);
  if (event.step == core::MessageEvent::Step::dropped) deliveries_.add_drop(event.time);
}

void RunPageWriter::frame_received(core::Time time, core::NodeId /*node*/, const core::Packet& frame) {
  deliveries_.add_delivery(time, frame.payload.size(), time - frame.injected);
}

void RunPageWriter::finish(const scenario::Result& result) {
  task_switched(core::from_ns(result.time_ns), 0, nullptr);
  scenario::Value::List remarks;
  for (const auto& [topic, text] : result.remarks)
    remarks.push_back(scenario::Value().set("topic", topic).set("text", text));
  // A tag is a problem number only under a fixed schedule.
  const bool with_tags = system_.plan().schedule() != nullptr;
  const core::Context& context = system_.context();
  scenario::Value seen;
  seen.set("remarks", std::move(remarks))
      .set("schedule", schedule_.fields(with_tags))
      .set("opening", opening_.fields(with_tags).set("first", opens_at_))
      .set("matrix", matrix_.fields())
      .set("usage", usage_maps(system_.usage(), context.run_time()))
      .set("latency_ns", latency_quantiles(context.latency.totals()));
  if (!result.tasks.empty()) seen.set("task_slices", std::move(task_slices_));
  if (scenario::Value::List marks = event_marks(result); !marks.empty())
    seen.set("over_time", deliveries_.fields(context.run_time()).set("marks", std::move(marks)));
  const scenario::Value::List failures(result.failures.begin(), result.failures.end());
  out_ << run_page(to_value(result).set("failures", failures), design_, std::move(seen));
}

}  // namespace lightloom::report

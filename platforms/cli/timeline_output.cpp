#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/report/timeline_writer.hpp"

namespace lightloom::cli {
namespace {

std::unique_ptr<report::RunWriter> open_timeline(report::StagedFile& file, systems::System& system) {
  const systems::RunPlan& plan = system.plan();
  return std::make_unique<report::TimelineWriter>(
      file.stream(), plan.fabric->title(), plan.fabric->nodes(),
      plan.slotted() != nullptr ? plan.slotted()->slot_timing().length() : 0);
}

}  // namespace

void add_timeline_output(RunOutputs& all) {
  all.push_back({"--timeline", "Write tasks, slots and transfers as JSON, for Perfetto", open_timeline});
}

}  // namespace lightloom::cli

#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/report/recorder.hpp"

namespace lightloom::cli {
namespace {

std::unique_ptr<report::RunWriter> open_record(report::StagedFile& file, systems::System& system) {
  const systems::RunPlan& plan = system.plan();
  return std::make_unique<report::Recorder>(file.stream(), plan.fabric->nodes(),
                                            plan.slotted() != nullptr ? plan.slotted()->slot_work : 0);
}

}  // namespace

void add_record_output(RunOutputs& all) {
  all.push_back({"--record", "Write the run's messages as CSV, for workload.kind=replay", open_record});
}

}  // namespace lightloom::cli

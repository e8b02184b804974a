#include "lightloom/platforms/cli/run_outputs.hpp"

#include <systemc>

#include <sysc/tracing/sc_tracing_ids.h>

#include "lightloom/platforms/report/html/run_page_writer.hpp"
#include "lightloom/platforms/report/traces/recorder.hpp"
#include "lightloom/platforms/report/traces/timeline_writer.hpp"
#include "lightloom/platforms/report/traces/trace_writer.hpp"
#include "lightloom/platforms/report/traces/waveform_writer.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::cli {
namespace {

using Writer = std::unique_ptr<report::RunWriter>;

Writer open_record(report::StagedFile& file, systems::System& system) {
  const systems::RunPlan& plan = system.plan();
  return std::make_unique<report::Recorder>(file.stream(), plan.fabric->nodes(),
                                            plan.slot ? plan.slot->work : 0);
}

Writer open_report(report::StagedFile& file, systems::System& system) {
  return std::make_unique<report::RunPageWriter>(file.stream(), system);
}

Writer open_timeline(report::StagedFile& file, systems::System& system) {
  const systems::RunPlan& plan = system.plan();
  return std::make_unique<report::TimelineWriter>(file.stream(), plan.fabric->title(), plan.fabric->nodes(),
                                                  plan.slot ? plan.slot->length() : 0);
}

Writer open_trace(report::StagedFile& file, systems::System& /*system*/) {
  return std::make_unique<report::TraceWriter>(file.stream());
}

Writer open_waveform(report::StagedFile& file, systems::System& system) {
  if (file.temporary_path().extension() != ".vcd")
    scenario::refuse("--vcd {}: it must be an ordinary file", file.temporary_path().string());
  // If a later output is rejected, SystemC would warn on standard output that the VCD file is empty.
  sc_core::sc_report_handler::set_actions(sc_core::SC_ID_TRACING_CLOSE_EMPTY_FILE_, sc_core::SC_DO_NOTHING);
  return std::make_unique<report::WaveformWriter>(file.temporary_path(), system.plan().fabric->nodes());
}

}  // namespace

RunOutputs built_in_outputs() {
  return {{"--record", "Write the run's messages as CSV, for workload.kind=replay", open_record},
          {"--report", "Write an HTML page with charts", open_report},
          {"--timeline", "Write tasks, slots and transfers as JSON, for Perfetto", open_timeline},
          {"--trace", "Write one CSV row per hop", open_trace},
          {"--vcd", "Write a VCD waveform", open_waveform, ".vcd"}};
}

}  // namespace lightloom::cli

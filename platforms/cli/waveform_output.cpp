#include <systemc>

#include <sysc/tracing/sc_tracing_ids.h>

#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/report/waveform_writer.hpp"

namespace lightloom::cli {
namespace {

std::unique_ptr<report::RunWriter> open_waveform(report::StagedFile& file, systems::System& system) {
  if (file.draft().extension() != ".vcd") {
    scenario::refuse("--vcd {}: it must be an ordinary file", file.draft().string());
  }
  // If a later output is refused, SystemC would warn on standard output that this one is empty.
  sc_core::sc_report_handler::set_actions(sc_core::SC_ID_TRACING_CLOSE_EMPTY_FILE_, sc_core::SC_DO_NOTHING);
  return std::make_unique<report::WaveformWriter>(file.draft(), system.plan().fabric->nodes());
}

}  // namespace

void add_waveform_output(RunOutputs& all) {
  all.push_back({"--vcd", "Write a waveform", open_waveform, ".vcd"});
}

}  // namespace lightloom::cli

#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/report/waveform_writer.hpp"

namespace lightloom::cli {
namespace {

std::unique_ptr<report::RunWriter> open_waveform(report::StagedFile& file, systems::System& system) {
  if (file.draft().extension() != ".vcd") {
    scenario::refuse("--vcd {}: it must be an ordinary file", file.draft().string());
  }
  return std::make_unique<report::WaveformWriter>(file.draft(), system.plan().fabric->nodes());
}

}  // namespace

void add_waveform_output(RunOutputs& all) {
  all.push_back({"--vcd", "Write a waveform", open_waveform, ".vcd"});
}

}  // namespace lightloom::cli

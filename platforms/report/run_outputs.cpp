#include "lightloom/platforms/report/run_outputs.hpp"

#include <systemc>
#include <utility>

#include <sysc/tracing/sc_tracing_ids.h>

#include "lightloom/platforms/report/html/run_page_writer.hpp"
#include "lightloom/platforms/report/traces/recorder.hpp"
#include "lightloom/platforms/report/traces/timeline_writer.hpp"
#include "lightloom/platforms/report/traces/trace_writer.hpp"
#include "lightloom/platforms/report/traces/waveform_writer.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::report {
namespace {

using Writer = std::unique_ptr<RunWriter>;

Writer open_record(StagedFile& file, systems::System& system) {
  const systems::RunPlan& plan = system.plan();
  return std::make_unique<Recorder>(file.stream(), plan.fabric->nodes(), plan.slot ? plan.slot->work : 0);
}

Writer open_report(StagedFile& file, systems::System& system) {
  return std::make_unique<RunPageWriter>(file.stream(), system);
}

Writer open_timeline(StagedFile& file, systems::System& system) {
  const systems::RunPlan& plan = system.plan();
  return std::make_unique<TimelineWriter>(file.stream(), plan.fabric->title(), plan.fabric->nodes(),
                                          plan.slot ? plan.slot->length() : 0);
}

Writer open_trace(StagedFile& file, systems::System& /*system*/) {
  return std::make_unique<TraceWriter>(file.stream());
}

Writer open_waveform(StagedFile& file, systems::System& system) {
  return std::make_unique<WaveformWriter>(file.stream(), system.plan().fabric->nodes());
}

}  // namespace

RunOutputs built_in_outputs() {
  return {{"--record", "Write the run's messages as CSV, for workload.kind=replay", open_record, "", true},
          {"--report", "Write an HTML page with charts", open_report},
          {"--timeline", "Write tasks, slots and transfers as JSON, for Perfetto", open_timeline, "", true},
          {"--trace", "Write one CSV row per hop", open_trace, "", true},
          {"--vcd", "Write a VCD waveform", open_waveform, "", true}};
}

void OutputFiles::open(const RunOutput& output, const std::filesystem::path& path) {
  if (const std::uint32_t factor = system_.plan().coarsening(); factor > 1 && output.needs_every_packet) {
    scenario::refuse("{} needs every packet, but this run would simulate 1 in {}; set workload.coarsening=1",
                     output.flag, factor);
  }
  std::vector<std::filesystem::path> paths = paths_;
  paths.push_back(path);
  if (system_.plan().output) paths.push_back(*system_.plan().output);
  refuse_clashes(paths, system_.plan().inputs);
  std::list<StagedFile> file;
  writers_.push_back(output.open(file.emplace_back(path, output.temporary_suffix), system_));
  system_.context().probes.push_back(writers_.back().get());
  files_.splice(files_.end(), file);
  paths_.push_back(path);
}

void OutputFiles::commit(const scenario::Result& result, StagedFile* other) {
  for (const auto& writer : writers_) writer->finish(result);
  remove_writers();
  std::list<StagedFile> files = std::exchange(files_, {});
  for (StagedFile& file : files) file.close();
  if (other != nullptr) other->close();
  for (StagedFile& file : files) file.commit();
  if (other != nullptr) other->commit();
}

void OutputFiles::remove_writers() {
  for (const auto& writer : writers_) std::erase(system_.context().probes, writer.get());
  writers_.clear();
}

}  // namespace lightloom::report

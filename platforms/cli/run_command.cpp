#include <iostream>
#include <list>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/report/staged_file.hpp"
#include "lightloom/platforms/report/text_report.hpp"
#include "lightloom/platforms/report/trace_writer.hpp"
#include "lightloom/platforms/report/waveform_writer.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::cli {
namespace {

struct RunOptions {
  std::vector<std::string> arguments;
  bool json = false;
  std::string trace;
  std::string vcd;
};

int run_scenario(const RunOptions& options, const scenario::Registry& registry) {
  systems::RunPlan plan = systems::plan_run(registry, scenario::Settings::from_arguments(options.arguments));

  // Every output is opened before the simulation, so that a bad path costs no run.
  std::vector<std::filesystem::path> outputs{options.trace, options.vcd, plan.output.value_or("")};
  std::erase(outputs, "");
  report::refuse_clashes(outputs, plan.inputs);
  std::list<report::StagedFile> files;
  std::optional<report::TraceWriter> trace;
  if (!options.trace.empty()) trace.emplace(files.emplace_back(options.trace).stream());
  const report::StagedFile* vcd = options.vcd.empty() ? nullptr : &files.emplace_back(options.vcd, ".vcd");
  if (vcd != nullptr && vcd->draft().extension() != ".vcd") {
    scenario::refuse("--vcd {}: it must be an ordinary file", options.vcd);
  }
  report::StagedFile* data = plan.output ? &files.emplace_back(*plan.output) : nullptr;

  systems::System system("system", std::move(plan));
  std::vector<core::Probe*>& probes = system.context().probes;
  if (trace) probes.push_back(&*trace);
  std::optional<report::WaveformWriter> waveform;
  if (vcd != nullptr) probes.push_back(&waveform.emplace(vcd->draft(), system.plan().fabric->nodes()));
  systems::simulate();
  const scenario::Result result = system.result();

  waveform.reset();
  if (data != nullptr && result.output) scenario::write_data_table(data->stream(), *result.output);
  if (data != nullptr && !result.output) files.pop_back();
  for (report::StagedFile& file : files) file.close();
  for (report::StagedFile& file : files) file.commit();

  std::cout << (options.json ? report::to_json(result) : report::to_text(result));
  if (options.json) {
    for (const std::string& failure : result.failures) std::cerr << "lightloom: " << failure << '\n';
  }
  return result.passed() ? exit_ok : exit_check_failed;
}

}  // namespace

void add_run_command(Commands& all) {
  auto [command, options] = all.add("run", "Simulate one scenario", run_scenario);
  command.add_option("scenario", options.arguments, "A TOML file, and key=value settings that override it");
  command.add_flag("--json", options.json, "Print the result as JSON");
  command.add_option("--trace", options.trace, "Write a CSV row for each hop");
  command.add_option("--vcd", options.vcd, "Write a waveform");
}

}  // namespace lightloom::cli

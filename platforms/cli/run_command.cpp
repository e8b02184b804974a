#include <iostream>
#include <optional>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/cli/run_timeout.hpp"
#include "lightloom/platforms/debug/gdb_server.hpp"
#include "lightloom/platforms/debug/kernel_console.hpp"
#include "lightloom/platforms/report/text/text_report.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::cli {
namespace {

struct RunOptions {
  std::vector<std::string> arguments;
  bool json = false;
  std::optional<std::uint16_t> gdb_port;
  double timeout_s = 0;  ///< 0 means no limit.
  RunOutputs outputs;
  std::vector<std::string> paths;  ///< One per output; empty if that output was not requested.
};

int run_scenario(const RunOptions& options, const scenario::Registry& registry) {
  std::optional<RunTimeout> timeout;
  if (options.timeout_s > 0) timeout.emplace(options.timeout_s, options.json);
  systems::RunPlan plan = systems::plan_run(registry, scenario::Settings::from_arguments(options.arguments));

  // Check and open every output first, so that a bad path is reported before any time is spent simulating.
  std::vector<std::filesystem::path> paths(options.paths.begin(), options.paths.end());
  paths.push_back(plan.output.value_or(""));
  std::erase(paths, "");
  report::refuse_clashes(paths, plan.inputs);
  systems::System system("system", std::move(plan));
  report::OutputFiles files(system);
  for (std::size_t index = 0; index < options.outputs.size(); ++index) {
    if (!options.paths[index].empty()) files.open(options.outputs[index], options.paths[index]);
  }
  std::optional<report::StagedFile> data;
  if (system.plan().output) data.emplace(*system.plan().output);

  std::optional<debug::GdbServer> gdb;
  if (options.gdb_port) {
    gdb.emplace(system, *options.gdb_port);
    std::cerr << program_name() << ": waiting for a debugger: target remote 127.0.0.1:" << gdb->port()
              << '\n';
    const scenario::Phase phase("waiting for a debugger");
    gdb->wait_for_debugger();
  }

  if (timeout) system.stop_when(timeout->hand_to_simulation());
  debug::simulate_with_console(std::cerr, {&system});
  timeout.reset();
  const scenario::Result result = system.result();

  const scenario::Phase phase("writing the results");
  const bool has_data = data && result.output;
  if (has_data) scenario::write_data_table(data->stream(), *result.output);
  files.commit(result, has_data ? &*data : nullptr);

  const int exit_status = print_result(result, options.json, report::to_text);
  if (gdb) gdb->finish(exit_status);
  return exit_status;
}

}  // namespace

void add_run_command(Commands& all) {
  auto [command, options] = all.add("run", "Simulate one scenario", run_scenario);
  command.add_option("scenario", options.arguments, "A TOML file, and key=value settings that override it");
  command.add_flag("--json", options.json, "Print the result as JSON");
  command
      .add_option("--gdb", options.gdb_port,
                  "With node.cpu=cortex-m3: wait for GDB on this port of 127.0.0.1; 0 picks a free one")
      ->type_name("PORT");
  add_timeout_option(command, options.timeout_s,
                     "Stop after this many seconds on the wall clock, and say how far the run got");
  options.outputs = all.outputs;
  options.paths.resize(options.outputs.size());
  for (std::size_t index = 0; index < options.outputs.size(); ++index) {
    command.add_option(options.outputs[index].flag, options.paths[index], options.outputs[index].help);
  }
}

}  // namespace lightloom::cli

#pragma once

#include <CLI/App.hpp>

#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_check_failed = 1;
inline constexpr int exit_bad_input = 2;

/// The name that the program was invoked with. A program with its own registry is not called "lightloom".
std::string program_name();

/// Prints a run's or a budget's result as JSON or with `to_text`, and returns the exit status.
int print_result(const scenario::Result& result, bool json, std::string (*to_text)(const scenario::Result&));

/// Adds `--timeout`. `seconds` keeps its value if the option is not given.
void add_timeout_option(CLI::App& command, double& seconds, const std::string& help);

struct Commands {
  CLI::App& app;
  const scenario::Registry& registry;
  const RunOutputs& outputs;
  int exit_status = exit_ok;

  template <class Options>
  struct Added {
    CLI::App& command;
    Options& options;
  };
  /// Adds a subcommand. The caller binds its options to the returned `options`, which `run` receives.
  template <class Options>
  Added<Options> add(const std::string& name, const std::string& help,
                     int (*run)(const Options&, const scenario::Registry&)) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand(name, help);
    command->callback([this, options, run] { exit_status = run(*options, registry); });
    return {*command, *options};
  }
};

void add_budget_command(Commands& all);
void add_calibrate_command(Commands& all);
void add_compare_command(Commands& all);
void add_list_command(Commands& all);
void add_run_command(Commands& all);
void add_sweep_command(Commands& all);
void add_synth_command(Commands& all);
void add_tables_command(Commands& all);
void add_topology_command(Commands& all);
void add_validate_command(Commands& all);

}  // namespace lightloom::cli

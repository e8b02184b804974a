#include "lightloom/platforms/cli/main.hpp"

#include <cstdlib>
#include <iostream>
#include <systemc>

#include <CLI/CLI.hpp>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/cli/memory_guard.hpp"
#include "lightloom/platforms/explore/progress_line.hpp"
#include "lightloom/platforms/report/files/temporary_files.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/systems/fault_reports.hpp"

namespace lightloom::cli {
namespace {

constexpr int exit_internal_error = 70;  // EX_SOFTWARE

// SystemC prints its banner before it calls sc_main, so this must run before main does.
[[gnu::constructor]] void hide_systemc_banner() { setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0); }

int run_command(const scenario::Registry& registry, int argc, char* argv[], const RunOutputs& outputs) {
  CLI::App app("Lightloom: SystemC/TLM-2.0 models of optical interconnects", program_name());
  app.set_version_flag("--version", "lightloom " LIGHTLOOM_VERSION);
  app.require_subcommand(1);
  Commands commands{app, registry, outputs};
  for (const auto add :
       {add_budget_command, add_calibrate_command, add_compare_command, add_list_command, add_run_command,
        add_sweep_command, add_synth_command, add_tables_command, add_topology_command, add_validate_command})
    add(commands);
  try {
    app.parse(argc, argv);
    return commands.exit_status;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_ok : exit_bad_input;
  }
}

int fail(int exit_status, std::string_view why, std::string_view detail = "") {
  std::cerr << "lightloom: " << why << detail << '\n';
  return exit_status;
}

}  // namespace

std::string program_name() { return program_invocation_short_name; }

void add_timeout_option(CLI::App& command, double& seconds, const std::string& help) {
  // CLI::Range would accept "nan".
  const auto set = [&seconds](double value) {
    const bool is_in_range = value >= 1e-3 && value <= 1e9;
    if (!is_in_range)
      throw CLI::ValidationError("--timeout", "it must be a number of seconds from 0.001 to 1e9");
    seconds = value;
  };
  command.add_option_function<double>("--timeout", set, help)->type_name("SECONDS");
}

int print_result(const scenario::Result& result, bool json, std::string (*to_text)(const scenario::Result&)) {
  std::cout << (json ? report::to_json(result) : to_text(result));
  if (json) {
    for (const std::string& failure : result.failures) std::cerr << "lightloom: " << failure << '\n';
  }
  return result.passed() ? exit_ok : exit_check_failed;
}

int run_program(const scenario::Registry& registry, int argc, char* argv[], const RunOutputs& outputs) {
  // SystemC prints its notices on standard output, which is reserved for the result.
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  systems::silence_fault_reports();
  report::remove_temporary_files_on_signals();
  guard_memory();
  try {
    registry.require_distinct_names();
    const explore::ProgressLine progress;
    const int exit_status = run_command(registry, argc, argv, outputs);
    return std::cout.flush() ? exit_status : fail(exit_bad_input, "cannot write to standard output");
  } catch (const BadInput& error) {
    return fail(exit_bad_input, error.what());
  } catch (const std::system_error& error) {
    return fail(exit_bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(exit_bad_input, "out of memory");
  } catch (const std::exception& error) {
    return fail(exit_internal_error, "internal error, which is a bug in this program: ", error.what());
  } catch (...) {
    return fail(exit_internal_error, "internal error, which is a bug in this program: an unknown exception");
  }
}

}  // namespace lightloom::cli

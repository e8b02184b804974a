#include <cstdlib>
#include <exception>
#include <iostream>
#include <system_error>
#include <systemc>

#include <CLI/CLI.hpp>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/cli/memory_guard.hpp"
#include "lightloom/platforms/report/drafts.hpp"
#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/platforms/systems/fault_reports.hpp"

#ifdef LIGHTLOOM_CORTEX_M3
#include "lightloom/models/node/cortex_m/loader.hpp"
#endif

namespace lightloom::cli {
namespace {

constexpr int exit_internal_error = 70;  // EX_SOFTWARE

int run_command_line(int argc, char* argv[]) {
  scenario::Registry registry = systems::built_in_registry();
#ifdef LIGHTLOOM_CORTEX_M3
  registry.cortex_m3 = cortex_m::firmware_loader(cortex_m::images_of_this_program());
#endif
  CLI::App app("Lightloom: SystemC/TLM-2.0 models of optical interconnects", "lightloom");
  app.set_version_flag("--version", "lightloom " LIGHTLOOM_VERSION);
  app.require_subcommand(1);
  Commands commands{app, registry};
  add_commands(commands);
  try {
    app.parse(argc, argv);
    return commands.exit_status;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_ok : exit_bad_input;
  }
}

int complain(int exit_status, std::string_view why, std::string_view detail = "") {
  std::cerr << "lightloom: " << why << detail << '\n';
  return exit_status;
}

}  // namespace
}  // namespace lightloom::cli

int sc_main(int argc, char* argv[]) {
  using namespace lightloom::cli;
  // SystemC prints its notices on standard output, which belongs to the result.
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  lightloom::systems::silence_fault_reports();
  lightloom::report::remove_drafts_on_signals();
  guard_memory();
  try {
    const int exit_status = run_command_line(argc, argv);
    return std::cout.flush() ? exit_status : complain(exit_bad_input, "cannot write to standard output");
  } catch (const std::invalid_argument& error) {
    return complain(exit_bad_input, error.what());
  } catch (const std::system_error& error) {
    return complain(exit_bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return complain(exit_bad_input, "this needs more memory than there is");
  } catch (const std::exception& error) {
    return complain(exit_internal_error, "internal error, which is a bug in Lightloom: ", error.what());
  }
}

int main(int argc, char* argv[]) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
  return sc_core::sc_elab_and_sim(argc, argv);
}

#include <cstdlib>
#include <iostream>
#include <systemc>

#include <CLI/CLI.hpp>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/systems/built_in.hpp"

#ifdef LIGHTLOOM_CORTEX_M3
#include "lightloom/models/node/cortex_m/loader.hpp"
#endif

int sc_main(int argc, char* argv[]) {
  using namespace lightloom;
  // SystemC prints its notices on standard output, which belongs to the result.
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);

  scenario::Registry registry = systems::built_in_registry();
#ifdef LIGHTLOOM_CORTEX_M3
  registry.cortex_m3 = cortex_m::firmware_loader(cortex_m::images_of_this_program());
#endif
  CLI::App app("Lightloom: SystemC/TLM-2.0 models of optical interconnects", "lightloom");
  app.set_version_flag("--version", "lightloom " LIGHTLOOM_VERSION);
  app.require_subcommand(1);
  cli::Commands commands{app, registry};
  cli::add_commands(commands);
  try {
    app.parse(argc, argv);
    if (!std::cout.flush()) scenario::refuse("cannot write to standard output");
    return commands.exit_status;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? cli::exit_ok : cli::exit_bad_input;
  } catch (const std::invalid_argument& error) {
    std::cerr << "lightloom: " << error.what() << '\n';
  } catch (const std::bad_alloc&) {
    std::cerr << "lightloom: this scenario needs more memory than there is\n";
  }
  return cli::exit_bad_input;
}

int main(int argc, char* argv[]) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
  return sc_core::sc_elab_and_sim(argc, argv);
}

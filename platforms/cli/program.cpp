#include <systemc>

#include "lightloom/platforms/cli/main.hpp"

int sc_main(int argc, char* argv[]) {
  using namespace lightloom;
  scenario::Registry registry = systems::built_in_registry();
  registry.is_self_contained = true;
#ifdef LIGHTLOOM_CORTEX_M3
  // The images are found from the program's own path, so that an installation can be moved.
  registry.cortex_m3 = cortex_m::firmware_loader(cortex_m::images_of_this_program());
#endif
  return cli::run_program(registry, argc, argv, cli::built_in_outputs());
}

#pragma once

#include <systemc>

#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/systems/built_in.hpp"

#ifdef LIGHTLOOM_CORTEX_M3
#include "lightloom/models/node/cortex_m/loader.hpp"
#endif

namespace lightloom::cli {

/// Runs one command of the `lightloom` program with this registry, and returns its exit status.
int run_program(const scenario::Registry& registry, int argc, char* argv[], const RunOutputs& outputs);

/// The body of a program's sc_main. If the program links Lightloom::emulator, this enables
/// `node.cpu=cortex-m3`.
inline int main(scenario::Registry registry, int argc, char* argv[],
                const RunOutputs& outputs = built_in_outputs()) {
#ifdef LIGHTLOOM_CORTEX_M3
  if (!registry.cortex_m3) registry.cortex_m3 = cortex_m::firmware_loader(LIGHTLOOM_IMAGE_DIR);
#endif
  return run_program(registry, argc, argv, outputs);
}

}  // namespace lightloom::cli

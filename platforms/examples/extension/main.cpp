#include <lightloom/platforms/cli/main.hpp>

#include "registry.hpp"

int sc_main(int argc, char* argv[]) { return lightloom::cli::main(example::registry(), argc, argv); }

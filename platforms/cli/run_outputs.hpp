#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lightloom/platforms/report/run_writer.hpp"
#include "lightloom/platforms/report/staged_file.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::cli {

/// An option of `run` that names a file to write.
struct RunOutput {
  std::string flag;
  std::string help;
  /// Called between elaboration and simulation.
  std::unique_ptr<report::RunWriter> (*open)(report::StagedFile& file, systems::System& system);
  std::string draft_suffix;
};

using RunOutputs = std::vector<RunOutput>;

/// Adds the output of each file NAME_output.cpp. The build writes this function.
void add_outputs(RunOutputs& all);

}  // namespace lightloom::cli

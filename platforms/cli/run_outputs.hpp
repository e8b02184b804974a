#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lightloom/platforms/report/files/staged_file.hpp"
#include "lightloom/platforms/report/run_writer.hpp"

namespace lightloom::systems {
class System;
}

namespace lightloom::cli {

/// An option of `run` that names a file to write.
struct RunOutput {
  std::string flag;
  std::string help;
  /// Called between elaboration and simulation.
  std::function<std::unique_ptr<report::RunWriter>(report::StagedFile&, systems::System&)> open;
  std::string temporary_suffix;  ///< For a writer that needs its temporary file to have an extension.
};

using RunOutputs = std::vector<RunOutput>;

RunOutputs built_in_outputs();

}  // namespace lightloom::cli

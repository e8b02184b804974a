#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "lightloom/platforms/report/files/staged_file.hpp"
#include "lightloom/platforms/report/run_writer.hpp"

namespace lightloom::systems {
class System;
}

namespace lightloom::report {

/// An option of `run` that names a file to write.
struct RunOutput {
  std::string flag;
  std::string help;
  /// Called between elaboration and simulation.
  std::function<std::unique_ptr<RunWriter>(StagedFile&, systems::System&)> open;
  std::string temporary_suffix;     ///< For a writer that needs its temporary file to have an extension.
  bool needs_every_packet = false;  ///< If true, the output is refused for a coarsened run.
};

using RunOutputs = std::vector<RunOutput>;

RunOutputs built_in_outputs();

/// The files that one run writes. None of them appears until `commit`.
class OutputFiles {
 public:
  /// The system must outlive this object.
  explicit OutputFiles(systems::System& system) : system_(system) {}
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;
  ~OutputFiles() { remove_writers(); }

  bool empty() const { return files_.empty(); }
  /// Call this before the simulation. Throws BadInput if the path cannot be written, or is already in use.
  void open(const RunOutput& output, const std::filesystem::path& path);
  /// Completes the files and puts them in place. `other` is committed with them.
  void commit(const scenario::Result& result, StagedFile* other = nullptr);

 private:
  void remove_writers();

  systems::System& system_;
  std::vector<std::filesystem::path> paths_;
  std::list<StagedFile> files_;
  std::vector<std::unique_ptr<RunWriter>> writers_;
};

}  // namespace lightloom::report

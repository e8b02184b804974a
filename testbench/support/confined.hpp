#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sys/resource.h>
#include <sys/types.h>

#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

/// Resource limits, as `ulimit` would set them.
struct Caps {
  rlim_t cpu_seconds = 60;
  rlim_t resident_bytes = RLIM_INFINITY;
  rlim_t mapped_bytes = RLIM_INFINITY;  ///< AddressSanitizer cannot start under this limit.
  rlim_t file_bytes = RLIM_INFINITY;
};

struct ConfinedOutcome : Outcome {
  int signal = 0;  ///< The signal that killed the program, if any. The exit status is then 128 + signal.
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;

  /// Returns whether the program exited with 0, 1 or 2, and no sanitizer reported an error.
  bool exited_normally() const;
};

/// Runs the program under resource limits in the scratch folder. Only one may run at a time. The environment
/// variable LIGHTLOOM_TEST_PROGRAM selects another build of the program.
class ConfinedRun {
 public:
  /// `terminal` is the path of a terminal for standard error, which the outcome then lacks.
  explicit ConfinedRun(std::vector<std::string> arguments, Caps caps = {}, const char* terminal = nullptr);
  explicit ConfinedRun(std::string_view arguments, Caps caps = {}, const char* terminal = nullptr);

  void send(int signal) const;
  ConfinedOutcome wait() const;

 private:
  pid_t child_;
};

}  // namespace lightloom::testbench

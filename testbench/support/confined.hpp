#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sys/resource.h>
#include <sys/types.h>

#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

/// What `ulimit` would set.
struct Caps {
  rlim_t cpu_seconds = 60;
  rlim_t resident_bytes = RLIM_INFINITY;
  rlim_t mapped_bytes = RLIM_INFINITY;  ///< AddressSanitizer cannot start under one.
  rlim_t file_bytes = RLIM_INFINITY;
};

struct Ending : Outcome {
  int signal = 0;  ///< The one that killed it, if any did. The exit status is then 128 more.
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;

  /// Whether it exited 0, 1 or 2, and no sanitizer spoke.
  bool is_orderly() const;
};

/// The program under caps, in the scratch folder; one at a time. The environment's LIGHTLOOM_TEST_PROGRAM
/// names another build of it.
class ConfinedRun {
 public:
  explicit ConfinedRun(std::vector<std::string> arguments, Caps caps = {});
  explicit ConfinedRun(std::string_view arguments, Caps caps = {});

  void send(int signal) const;
  Ending wait() const;

 private:
  pid_t child_;
};

}  // namespace lightloom::testbench

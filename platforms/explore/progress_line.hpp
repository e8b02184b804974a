#pragma once

#include <memory>
#include <string>

#include "lightloom/platforms/scenario/phase.hpp"

namespace lightloom::explore {

/// While one exists, and standard error is a terminal, it shows the current scenario::Phase there after two
/// seconds without other output. The line is erased before anything is written to std::cout or std::cerr.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

 private:
  class Terminal;

  std::unique_ptr<Terminal> terminal_;  ///< Null if there is none, or another ProgressLine has it.
};

/// As in "simulating: 37%, 12.5 us simulated, 0:00:05 elapsed, about 0:00:09 left".
/// To fit in `columns`, it leaves out the simulated and the elapsed time.
std::string progress_text(scenario::PhaseState phase, std::chrono::steady_clock::time_point start,
                          std::chrono::steady_clock::time_point now, std::size_t columns);

}  // namespace lightloom::explore

#pragma once

#include <cstdio>
#include <ostream>
#include <vector>

#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::debug {

/// While it exists, each line that a kernel prints goes to `out`, marked with its node and time. Native
/// kernels call the C library's printf, so this replaces the process's `stdout`. Other code's output passes
/// through.
class KernelConsole {
 public:
  explicit KernelConsole(std::ostream& out);
  KernelConsole(const KernelConsole&) = delete;
  KernelConsole& operator=(const KernelConsole&) = delete;
  ~KernelConsole();

  /// The context must outlive this object.
  void watch(core::Context& context);

 private:
  void write(std::string_view text);

  std::ostream& out_;
  std::vector<core::Context*> contexts_;
  std::FILE* original_stdout_;
};

/// Calls systems::simulate, with a KernelConsole on `out` for the kernels of `watched`.
void simulate_with_console(std::ostream& out, const std::vector<systems::System*>& watched);

}  // namespace lightloom::debug

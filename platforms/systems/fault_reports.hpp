#pragma once

namespace lightloom::systems {

/// Stops SystemC from printing Lightloom's faults, which are in the result too. `simulate` calls it; call it
/// sooner to cover a fault that comes while a system is being built.
void silence_fault_reports();

}  // namespace lightloom::systems

#pragma once

namespace lightloom::systems {

/// Stops SystemC from printing Lightloom's faults, which the result also holds. `simulate` calls this; call
/// it earlier to silence faults that occur while a system is being built.
void silence_fault_reports();

}  // namespace lightloom::systems

#pragma once

#include <lightloom/platforms/scenario/registry.hpp>

namespace example {

lightloom::scenario::WorkloadKind fir_kind();

/// Lightloom's built-in parts, and this project's.
lightloom::scenario::Registry registry();

}  // namespace example

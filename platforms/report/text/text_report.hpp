#pragma once

#include <string>

#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::report {

/// A run's summary, on one screen.
std::string to_text(const scenario::Result& result);

}  // namespace lightloom::report

#pragma once

#include <string>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// Formats the fields of `calibrate --json`.
std::string calibration_text(const scenario::Value& fields);

}  // namespace lightloom::report

#pragma once

#include <string>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// Formats the fields of `compare --json` as a table with one column per run, followed by failures and
/// warnings.
std::string comparison_text(const scenario::Value& comparison);

}  // namespace lightloom::report

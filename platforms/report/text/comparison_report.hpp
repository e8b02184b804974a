#pragma once

#include <string>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// The fields of `compare --json` as a table with a column a run, and then its failures and warnings.
std::string comparison_text(const scenario::Value& comparison);

}  // namespace lightloom::report

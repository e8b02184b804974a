#pragma once

#include <string>

#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::report {

/// Indented, and ending in a newline.
std::string to_json(const scenario::Value& value);

/// The result's fields, and its `failures`.
std::string to_json(const scenario::Result& result);

}  // namespace lightloom::report

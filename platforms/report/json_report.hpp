#pragma once

#include <string>

#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::report {

/// Indented, and ending in a newline.
std::string to_json(const scenario::Value& value);

/// The result's fields, and its `failures`.
std::string to_json(const scenario::Result& result);

/// The reverse of `to_json`. Text that is not JSON gives the empty value.
scenario::Value from_json(std::string_view text);

}  // namespace lightloom::report

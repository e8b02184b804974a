#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::explore {

/// The reverse of report::to_json. Text that is not JSON gives the empty value.
scenario::Value from_json(std::string_view text);

}  // namespace lightloom::explore

#pragma once

#include <span>
#include <string_view>

#include "lightloom/platforms/explore/sweep.hpp"
#include "lightloom/platforms/scenario/key.hpp"

namespace lightloom::explore {

/// Adds the key of "key=a,b,c", where a number's values may also be ranges. Throws BadInput for
/// bad input, and for a sweep that grows past its limit.
void add_varied_key(Sweep& sweep, std::string_view assignment, bool is_paired,
                    std::span<const scenario::Key> known);

}  // namespace lightloom::explore

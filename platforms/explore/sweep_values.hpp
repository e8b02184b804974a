#pragma once

#include <span>
#include <string_view>

#include "lightloom/platforms/explore/sweep.hpp"
#include "lightloom/platforms/scenario/key.hpp"

namespace lightloom::explore {

/// Adds a varied key from "key=a,b,c", where numeric values may also be ranges. Throws BadInput if the text
/// is invalid or the sweep exceeds `max_sweep_runs`.
void add_varied_key(Sweep& sweep, std::string_view assignment, bool is_paired,
                    std::span<const scenario::Key> known);

}  // namespace lightloom::explore

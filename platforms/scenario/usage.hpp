#pragma once

#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::scenario {

/// Sets `utilisation`: the share of `span` for which each resource was busy, and the busiest by name.
void set_utilisation(const std::vector<core::ResourceUse>& uses, core::Time span, Result& result);

}  // namespace lightloom::scenario

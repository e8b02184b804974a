#pragma once

#include <span>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// Returns one heat map per kind of resource, showing the fraction of `span` for which it was busy. Resources
/// are grouped by node, router or cluster. The groups are laid out row by row in a near square, which matches
/// the real layout of a square mesh or of POPS's couplers. In a large map, each cell shows the busiest of a
/// block of groups.
scenario::Value::List usage_maps(std::span<const core::ResourceUse> uses, core::Time span);

}  // namespace lightloom::report

#pragma once

#include <span>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// A heat map for each kind of resource, of the share of `span` for which it was busy. The resources of one
/// node, router or cluster make a place. The places are folded row by row into a near square, which is the
/// true plan of a square mesh or of POPS's couplers, and each cell has the busiest of a block of them.
scenario::Value::List usage_maps(std::span<const core::ResourceUse> uses, core::Time span);

}  // namespace lightloom::report

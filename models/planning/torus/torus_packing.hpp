#pragma once

#include <vector>

#include "lightloom/models/planning/torus/torus_bundles.hpp"

namespace lightloom::planning {

/// Lays out rotation groups in as few rounds as it can find, and no fewer than `minimum`. A group with fewer
/// routes than dimensions leaves links idle, so such groups are merged, and a local search then fills the
/// remaining gaps. The result is deterministic.
TorusLayout pack_bundles(TorusShape shape, const std::vector<TorusBundle>& groups, TorusRounds minimum);

}  // namespace lightloom::planning

#pragma once

#include <vector>

#include "lightloom/models/planning/torus/torus_bundles.hpp"

namespace lightloom::planning {

/// Lays out rotation groups in as few rounds as it can find, and no fewer than `least`. A group with fewer
/// routes than dimensions leaves links idle. Such groups are merged, and a search then fills the gaps that
/// remain. The result depends on the arguments alone.
TorusLayout pack_bundles(TorusShape shape, const std::vector<TorusBundle>& groups, TorusRounds least);

}  // namespace lightloom::planning

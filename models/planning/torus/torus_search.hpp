#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lightloom/models/planning/torus/torus_bundles.hpp"

namespace lightloom::planning {

/// Fits `loose` routes into the `open` rounds, which are in ascending order, by a local search of bounded
/// length. Chooses each route's slot and the order of its steps. Empty if no solution is found.
std::optional<std::vector<TorusRoute>> search_torus_rounds(TorusShape shape, TorusRounds rounds,
                                                           const std::vector<Slot>& open,
                                                           std::vector<TorusRoute> loose, std::uint32_t seed);

}  // namespace lightloom::planning

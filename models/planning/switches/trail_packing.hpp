#pragma once

#include "lightloom/models/planning/switches/port_graph.hpp"

namespace lightloom::planning::crosspoint {

/// Packs the ports of `ports_of(trails)` into few switches. Cutting a trail costs a cable and two more ports,
/// so a trail is cut only if it fits no switch or the cut helps to empty one. No link crosses more than two
/// switches.
///
/// When no more switches can be emptied, each wastes at most one port pair, on a cut or on a gap too small
/// for a cut. So closed trails with D links per topology take at most ceil(D / (radix - 1)) switches.
std::vector<Placement> pack_trails(std::span<const Trail> trails, std::uint32_t radix);

/// As `pack_trails`, but cuts only the trails that fit no switch.
std::vector<Placement> pack_whole_trails(std::span<const Trail> trails, std::uint32_t radix);

}  // namespace lightloom::planning::crosspoint

#pragma once

#include "lightloom/models/planning/switches/port_graph.hpp"

namespace lightloom::planning::crosspoint {

/// Seats the ports of `ports_of(trails)` in few switches. A trail is cut, for a cable and two more ports,
/// only if it fits no switch or the cut helps to empty one. No link crosses more than two switches.
///
/// When no more switches can be emptied, each has lost at most one port pair, to a cut or to a gap too small
/// for one. So closed trails with D links of each topology take at most ceil(D / (radix - 1)) switches.
std::vector<Seat> pack_trails(std::span<const Trail> trails, std::uint32_t radix);

}  // namespace lightloom::planning::crosspoint

#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/planning/torus/torus_cyclic_schedule.hpp"

namespace lightloom::planning {

/// Round s is the links of level 0 in slot s, those of level 1 in slot s + 1, and so on for one lap. Packets
/// in different rounds never meet, and one that needs another lap goes on in round s + side. Rounds that
/// follow each other like that form a lane.
struct TorusRounds {
  std::uint32_t side = 2;
  Slot count = 1;
  bool cyclic = false;  ///< Whether round `count` is round 0 again.

  std::uint32_t lanes() const { return cyclic ? std::gcd(count, side) : std::min(count, side); }
  Slot length_of(std::uint32_t lane) const { return static_cast<Slot>(ceil_div(count - lane, lanes())); }
  /// Outside a cycle this may be `count` or more, which is no round.
  Slot after(Slot round, std::uint64_t laps) const {
    const std::uint64_t later = round + laps * side;
    return static_cast<Slot>(cyclic ? later % count : later);
  }
};

/// Routes of one length that can start together, because in each slot they take different dimensions.
struct TorusBundle {
  std::uint32_t laps = 0;
  std::vector<TorusRoute> routes;
};

/// Routes with their slots.
struct TorusLayout {
  TorusRounds rounds;
  std::vector<TorusRoute> routes;

  void add(const TorusBundle& bundle, Slot round);
};

/// The paper's groups, `frames` times over and farthest first: a pattern with its rotations, which all turn
/// in the same slots.
std::vector<TorusBundle> torus_rotation_groups(TorusShape shape, std::uint32_t frames);

/// The first round of each bundle, when each in turn joins the lane with most room. Empty for one that finds
/// too little.
std::vector<std::optional<Slot>> seat_bundles(const std::vector<TorusBundle>& bundles, TorusRounds rounds);

/// Seats the bundles in the fewest rounds, from `least` up, that hold them all.
TorusLayout lay_out_bundles(const std::vector<TorusBundle>& bundles, TorusRounds least);

}  // namespace lightloom::planning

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
/// in different rounds never collide, and a packet that needs another lap continues in round s + side. A
/// sequence of such rounds forms a lane.
struct TorusRounds {
  std::uint32_t side = 2;
  Slot count = 1;
  bool cyclic = false;  ///< Whether round `count` wraps to round 0.

  std::uint32_t lanes() const { return cyclic ? std::gcd(count, side) : std::min(count, side); }
  Slot length_of(std::uint32_t lane) const { return static_cast<Slot>(ceil_div(count - lane, lanes())); }
  /// Unless `cyclic` is set, the result may be `count` or more, which is not a valid round.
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

/// The paper's groups, repeated `frames` times and sorted longest first. A group is a pattern and its
/// rotations, which all turn in the same slots.
std::vector<TorusBundle> torus_rotation_groups(TorusShape shape, std::uint32_t frames);

/// Assigns each bundle in turn to the lane with the most free rounds, and returns each bundle's first round.
/// An entry is empty if the bundle does not fit.
std::vector<std::optional<Slot>> assign_rounds(const std::vector<TorusBundle>& bundles, TorusRounds rounds);

/// Lays out the bundles in the fewest rounds that hold them all, and no fewer than `minimum`.
TorusLayout lay_out_bundles(const std::vector<TorusBundle>& bundles, TorusRounds minimum);

}  // namespace lightloom::planning

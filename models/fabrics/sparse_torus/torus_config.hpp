#pragma once

#include <cstdint>
#include <optional>

#include "lightloom/models/core/slot_timing.hpp"
#include "lightloom/models/optics/components.hpp"
#include "lightloom/models/planning/torus/torus_shape.hpp"

namespace lightloom::fabrics {

/// Amplifiers follow the routers of levels 0, `spacing`, 2 `spacing` and so on, one for each link. Light that
/// a processor sends or receives does not pass those of its own position.
struct TorusAmplifiers {
  std::uint32_t spacing = 1;
  std::optional<optics::Loss> gain;  ///< By default, the typical loss since the amplifier before.
  optics::Decibels noise_figure{6};
};

/// The hardware of a sparse torus, from which both its budget and its timing follow.
struct TorusConfig {
  planning::TorusShape shape;
  double link_m = 2;
  optics::Loss router_loss = optics::Loss::exactly({0.3});
  optics::Loss delay_line_loss = optics::Loss::exactly({0.15});
  std::optional<TorusAmplifiers> amplifiers;
  core::SlotFormat slot;
  core::Time slot_work = 0;  ///< It lengthens the slot, and with it the routers' delay lines.
  optics::Components optics;
  std::optional<std::uint32_t> stuck_router;  ///< A fault: the position of a router that never turns light.

  core::SlotTiming slot_timing() const {
    return {.work = slot_work,
            .guard = core::from_ns(optics.guard_ns()),
            .serialisation = core::serialisation_time(slot.bytes(), optics.rate_gbps),
            .flight = core::from_ns(optics.flight_ns(link_m))};
  }

  /// The fibre in a router that makes a link up to a whole slot.
  double delay_line_m() const;
  std::uint64_t amplifier_count() const;
  /// Paths of the same number of laps are alike. Each link ends in a router.
  optics::Path path(std::uint32_t laps) const;
};

}  // namespace lightloom::fabrics

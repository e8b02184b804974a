#include "lightloom/models/planning/torus/torus_cyclic_schedule.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/planning/torus/torus_packing.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

/// The number of rounds needed if no link is ever idle. A pattern's entries average (side - 1) / 2.
Slot torus_full_rounds(TorusShape shape, std::uint32_t frames) {
  const std::uint64_t rows = shape.processors() / shape.side;
  return static_cast<Slot>(ceil_div(frames * rows * (shape.side - 1), 2));
}

Slot torus_min_rounds(TorusShape shape, std::uint32_t frames, bool cyclic) {
  const Slot full = torus_full_rounds(shape, frames);
  return cyclic ? full : std::max(full, (shape.max_laps() - 1) * shape.side + 1);
}

/// The paper's rule: every router is in the cross state in slots 0, side, 2 side, ..., so a packet sent in
/// slot t turns after side - t links. Each period delivers two packets to every other processor. A packet
/// sent in slot 0 would return to its sender.
TorusCyclicSchedule torus_two_state(TorusShape shape, std::uint32_t frames) {
  if (shape.dims != 2) {
    throw BadInput(fmt::format("two-state needs 2 dimensions, and {} has {}; use greedy or packed",
                               shape.title(), shape.dims));
  }
  const std::uint32_t side = shape.side;
  TorusCyclicSchedule schedule{"two-state", {}, {shape, side}};
  for (std::uint32_t level = 1; level < side; ++level) schedule.table.join(0, level, 0, 1);

  for (std::uint32_t first_frame = 0; first_frame < frames; first_frame += 2) {
    for (Slot phase = 1; phase < side; ++phase) {
      for (std::uint8_t dim = 0; dim < 2; ++dim) {
        const std::uint32_t frame = first_frame + (2 * phase + dim <= side ? 0 : 1);
        if (frame >= frames) continue;
        std::vector<std::uint8_t> steps(side, static_cast<std::uint8_t>(1 - dim));
        std::fill_n(steps.begin(), side - phase, dim);
        schedule.routes.push_back(
            {dim == 0 ? phase : side - phase, frame, first_frame / 2 * side + phase, std::move(steps)});
      }
    }
  }
  return schedule;
}

TorusCyclicSchedule torus_schedule_of(TorusShape shape, std::string algorithm, TorusLayout layout) {
  // In a single exchange, the last packets are dropped by the router state of the slot after their last hop.
  const Slot period = layout.rounds.count + (layout.rounds.cyclic ? 0 : shape.side);
  TorusCyclicSchedule schedule{std::move(algorithm), std::move(layout.routes), {shape, period}};
  for (const TorusRoute& route : schedule.routes) {
    for (std::uint32_t link = 1; link < route.steps.size(); ++link) {
      schedule.table.join(route.slot + link, link % shape.side, route.steps[link - 1], route.steps[link]);
    }
  }
  return schedule;
}

TorusCyclicSchedule plan_torus(TorusShape shape, const std::string& algorithm, std::uint32_t frames,
                               bool cyclic) {
  if (algorithm == "two-state") return torus_two_state(shape, cyclic ? 2 : frames);
  if (algorithm != "greedy" && algorithm != "packed" && algorithm != "auto") {
    throw BadInput(fmt::format("a sparse torus has no schedule called {}", algorithm));
  }
  const TorusRounds minimum{shape.side, torus_min_rounds(shape, frames, cyclic), cyclic};
  const std::vector<TorusBundle> groups = torus_rotation_groups(shape, frames);
  TorusLayout greedy = lay_out_bundles(groups, minimum);
  if (algorithm != "greedy" && greedy.rounds.count > minimum.count) {
    TorusLayout packed = pack_bundles(shape, groups, minimum);
    if (packed.rounds.count < greedy.rounds.count)
      return torus_schedule_of(shape, "packed", std::move(packed));
  }
  return torus_schedule_of(shape, algorithm == "auto" ? "greedy" : algorithm, std::move(greedy));
}

}  // namespace

std::vector<std::string> torus_algorithms() { return {"two-state", "greedy", "packed"}; }

TorusCyclicSchedule plan_torus_exchange(TorusShape shape, const std::string& algorithm,
                                        std::uint32_t frames) {
  return plan_torus(shape, algorithm, frames, false);
}

TorusCyclicSchedule plan_torus_cycle(TorusShape shape, const std::string& algorithm) {
  return plan_torus(shape, algorithm, 1, true);
}

Slot torus_exchange_bound(TorusShape shape, std::uint32_t frames) {
  return torus_min_rounds(shape, frames, false) + shape.side - 1;
}

}  // namespace lightloom::planning

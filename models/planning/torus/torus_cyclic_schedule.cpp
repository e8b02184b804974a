#include "lightloom/models/planning/torus/torus_cyclic_schedule.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/planning/torus/torus_packing.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

/// The rounds that the packets would fill if no link ever idled. A pattern's entries average (side - 1) / 2.
Slot torus_full_rounds(TorusShape shape, std::uint32_t frames) {
  const std::uint64_t rows = shape.processors() / shape.side;
  return static_cast<Slot>(ceil_div(frames * rows * (shape.side - 1), 2));
}

Slot torus_least_rounds(TorusShape shape, std::uint32_t frames, bool cyclic) {
  const Slot full = torus_full_rounds(shape, frames);
  return cyclic ? full : std::max(full, (shape.max_laps() - 1) * shape.side + 1);
}

/// The paper's rule. Every router crosses in slots 0, side, 2 side, ..., so a packet sent in slot t turns
/// after side - t links. A period brings each other processor two packets; slot 0 leads back to the sender.
TorusCyclicSchedule torus_two_state(TorusShape shape, std::uint32_t frames) {
  if (shape.dims != 2) {
    throw BadInput(fmt::format("two-state needs 2 dimensions, and {} has {}; use greedy or packed",
                               shape.title(), shape.dims));
  }
  const std::uint32_t side = shape.side;
  TorusCyclicSchedule timetable{"two-state", {}, {shape, side}};
  for (std::uint32_t level = 1; level < side; ++level) timetable.table.join(0, level, 0, 1);

  for (std::uint32_t first_frame = 0; first_frame < frames; first_frame += 2) {
    for (Slot phase = 1; phase < side; ++phase) {
      for (std::uint8_t dim = 0; dim < 2; ++dim) {
        const std::uint32_t frame = first_frame + (2 * phase + dim <= side ? 0 : 1);
        if (frame >= frames) continue;
        std::vector<std::uint8_t> steps(side, static_cast<std::uint8_t>(1 - dim));
        std::fill_n(steps.begin(), side - phase, dim);
        timetable.routes.push_back(
            {dim == 0 ? phase : side - phase, frame, first_frame / 2 * side + phase, std::move(steps)});
      }
    }
  }
  return timetable;
}

TorusCyclicSchedule torus_timetable_of(TorusShape shape, std::string algorithm, TorusLayout layout) {
  // The last packets of a single exchange are dropped by the state of the slot after their last.
  const Slot period = layout.rounds.count + (layout.rounds.cyclic ? 0 : shape.side);
  TorusCyclicSchedule timetable{std::move(algorithm), std::move(layout.routes), {shape, period}};
  for (const TorusRoute& route : timetable.routes) {
    for (std::uint32_t link = 1; link < route.steps.size(); ++link) {
      timetable.table.join(route.slot + link, link % shape.side, route.steps[link - 1], route.steps[link]);
    }
  }
  return timetable;
}

TorusCyclicSchedule plan_torus(TorusShape shape, const std::string& algorithm, std::uint32_t frames,
                               bool cyclic) {
  if (algorithm == "two-state") return torus_two_state(shape, cyclic ? 2 : frames);
  if (algorithm != "greedy" && algorithm != "packed" && algorithm != "auto") {
    throw BadInput(fmt::format("a sparse torus has no schedule called {}", algorithm));
  }
  const TorusRounds least{shape.side, torus_least_rounds(shape, frames, cyclic), cyclic};
  const std::vector<TorusBundle> groups = torus_rotation_groups(shape, frames);
  TorusLayout greedy = lay_out_bundles(groups, least);
  if (algorithm != "greedy" && greedy.rounds.count > least.count) {
    TorusLayout packed = pack_bundles(shape, groups, least);
    if (packed.rounds.count < greedy.rounds.count)
      return torus_timetable_of(shape, "packed", std::move(packed));
  }
  return torus_timetable_of(shape, algorithm == "auto" ? "greedy" : algorithm, std::move(greedy));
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
  return torus_least_rounds(shape, frames, false) + shape.side - 1;
}

}  // namespace lightloom::planning

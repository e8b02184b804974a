#include "lightloom/models/planning/torus/torus_compiler.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

Formula torus_two_state_formula(std::uint64_t side, std::uint64_t frames) {
  if (frames % 2 == 0) return {"f n / 2 + n - 2", frames * side / 2 + side - 2};
  return {frames == 1 ? "floor(n / 2) + n - 1" : "floor(f n / 2) + n - 1", frames * side / 2 + side - 1};
}

}  // namespace

TorusPlan compile_torus_all_to_all(TorusShape shape, const Collective& collective) {
  constexpr std::uint64_t max_packets = 1 << 24;
  const NodeId nodes = shape.processors();
  const auto frames = static_cast<std::uint32_t>(collective.lanes.size());
  const std::uint64_t pairs = std::uint64_t{nodes} * (nodes - 1);
  if (frames > max_packets / pairs) {
    throw BadInput(fmt::format(
        "{} has {} pairs of processors with {} packets each, but a fixed schedule holds at most {} packets",
        shape.title(), pairs, frames, max_packets));
  }

  TorusCyclicSchedule schedule = plan_torus_exchange(shape, collective.algorithm, frames);
  std::ranges::stable_sort(schedule.routes, {}, &TorusRoute::slot);
  Plan plan{schedule.algorithm, Schedule(nodes), std::nullopt, torus_exchange_bound(shape, frames)};
  if (plan.algorithm == "two-state") plan.formula = torus_two_state_formula(shape.side, frames);
  for (const TorusRoute& route : schedule.routes) {
    const Lane lane = collective.lanes[route.frame];
    for (NodeId source = 0; source < nodes; ++source) {
      const NodeId destination = shape.node_after(source, route.offset);
      const std::uint32_t packet = plan.schedule.new_packet();
      plan.schedule.send(source, route.slot, route.steps.front(),
                         lane.moved_by(destination * collective.row_cells), packet);
      plan.schedule.receive(destination, route.last_slot(), route.steps.back(),
                            lane.moved_by((nodes + source) * collective.row_cells), packet,
                            hal::Action::take_store);
    }
  }
  plan.schedule.finish();
  return {std::move(plan), std::move(schedule.table)};
}

}  // namespace lightloom::planning

#include "lightloom/models/planning/pops/pops_spreading.hpp"

#include <algorithm>
#include <numeric>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/planning/pops/pops_ring.hpp"
#include "lightloom/models/planning/pops/pops_sums.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

/// A node receives at most one frame per slot.
std::uint64_t slots_to_receive_row(PopsShape shape, const Collective& collective) {
  return shape.nodes() == 1 ? 0 : collective.lanes.size();
}

/// Renumbers the frame's slots, skipping those in which nodes would send only to themselves.
std::vector<Slot> packed_frame(PopsShape shape) {
  std::vector<Slot> slots(shape.frame_slots() + 1);
  for (NodeId from = 0; from < shape.nodes(); ++from) {
    for (NodeId to = 0; to < shape.nodes(); ++to) {
      if (from != to) slots[shape.slot_in_frame(from, to)] = 1;
    }
  }
  std::exclusive_scan(slots.begin(), slots.end(), slots.begin(), Slot{0});
  return slots;
}

}  // namespace

void broadcast_pops_lane(PopsShape shape, Schedule& schedule, Slot slot, NodeId root, Lane lane) {
  if (shape.nodes() == 1) return;
  const std::uint32_t packet = schedule.new_packet();
  schedule.send(root, slot, hal::all_channels, lane, packet);
  for (NodeId node = 0; node < shape.nodes(); ++node) {
    if (node != root)
      schedule.receive(node, slot, shape.group_of(root), lane, packet, hal::Action::take_store);
  }
}

// Each lane needs n - 1 additions, and a slot has room for one per coupler and per receiver.
std::uint64_t pops_all_reduce_bound(PopsShape shape, std::uint64_t lanes) {
  const std::uint64_t per_slot = std::uint64_t{shape.g} * std::min(shape.d, shape.g);
  return shape.nodes() == 1 ? 0 : std::max(lanes, ceil_div(lanes * (shape.nodes() - 1), per_slot));
}

Plan plan_pops_broadcast(PopsShape shape, const Collective& broadcast) {
  if (broadcast.root >= shape.nodes()) throw BadInput("the root is not one of the nodes");
  Plan plan{"star", Schedule(shape.nodes()), Formula{"m", broadcast.lanes.size()},
            slots_to_receive_row(shape, broadcast)};
  Slot slot = 0;
  for (const Lane lane : broadcast.lanes)
    broadcast_pops_lane(shape, plan.schedule, slot++, broadcast.root, lane);
  return plan;
}

Plan plan_pops_all_reduce(PopsShape shape, const Collective& all_reduce) {
  Plan plan = plan_pops_sum(shape, {.lanes = all_reduce.lanes, .row_cells = all_reduce.row_cells});
  Slot slot = plan.schedule.slots();
  const std::size_t lanes = all_reduce.lanes.size();
  if (all_reduce.algorithm == "auto" && shape.nodes() > 1 && lanes >= shape.nodes() &&
      pops_ring_slots(shape, lanes) < slot + lanes) {
    plan.schedule = Schedule();  // Frees the sum's tables first.
    return plan_pops_ring_all_reduce(shape, all_reduce);
  }
  for (std::size_t index = 0; index < all_reduce.lanes.size(); ++index)
    broadcast_pops_lane(shape, plan.schedule, slot++, plan.holders[index], all_reduce.lanes[index]);

  plan.algorithm = "sum-broadcast";
  if (plan.formula)
    plan.formula = {plan.formula->text + " + m", plan.formula->slots + all_reduce.lanes.size()};
  plan.lower_bound = std::max(plan.lower_bound, slots_to_receive_row(shape, all_reduce));
  plan.holders.clear();
  return plan;
}

Plan plan_pops_all_to_all(PopsShape shape, const Collective& all_to_all) {
  const NodeId nodes = shape.nodes();
  const std::uint64_t lanes = all_to_all.lanes.size();
  // The d (n - d) frames that leave a group share its g - 1 couplers to other groups, even when relayed.
  const std::uint64_t busiest_coupler = std::uint64_t{shape.d} * (shape.g == 1 ? shape.d - 1 : shape.d);
  Plan plan{"frame", Schedule(nodes), Formula{"m max(d^2, n)", lanes * shape.frame_slots()},
            lanes * std::max<std::uint64_t>(nodes - 1, busiest_coupler)};

  const std::vector<Slot> frame = packed_frame(shape);
  Slot start = 0;
  for (const Lane lane : all_to_all.lanes) {
    for (NodeId from = 0; from < nodes; ++from) {
      for (NodeId to = 0; to < nodes; ++to) {
        if (from == to) continue;
        shape.hop(plan.schedule, start + frame[shape.slot_in_frame(from, to)], from,
                  lane.moved_by(to * all_to_all.row_cells), to,
                  lane.moved_by((nodes + from) * all_to_all.row_cells), plan.schedule.new_packet(),
                  hal::Action::take_store);
      }
    }
    start += frame.back();
  }
  return plan;
}

}  // namespace lightloom::planning

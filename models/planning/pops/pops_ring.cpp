#include "lightloom/models/planning/pops/pops_ring.hpp"

#include <algorithm>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/planning/pops/pops_spreading.hpp"

namespace lightloom::planning {
namespace {

/// With more nodes than couplers, a step of the ring takes several slots, and broadcasts are quicker.
bool gathers_by_broadcast(PopsShape shape) { return shape.d > shape.g; }

}  // namespace

// Hierholzer's algorithm, on the graph that has an edge between groups for each node's hop.
std::vector<NodeId> euler_ring(PopsShape shape) {
  std::vector<NodeId> ring;
  std::vector<std::uint32_t> used(shape.g);
  std::vector<NodeId> senders;
  for (std::uint32_t group = 0; used[group] < shape.d || !senders.empty();) {
    if (used[group] < shape.d) {
      senders.push_back(shape.node(group, used[group]));
      const std::uint32_t distance = ++used[group];
      group = (group + distance) % shape.g;
    } else {
      ring.push_back(senders.back());
      group = senders.back() / shape.d;
      senders.pop_back();
    }
  }
  std::ranges::reverse(ring);
  return ring;
}

std::uint64_t pops_ring_slots(PopsShape shape, std::uint64_t lanes) {
  if (shape.nodes() == 1) return 0;
  const std::uint64_t lap = ceil_div(lanes, shape.nodes()) * (shape.nodes() - 1) * ceil_div(shape.d, shape.g);
  return lap + (gathers_by_broadcast(shape) ? lanes : lap);
}

// Lane j starts at place j of the ring. Every batch of n lanes takes one step before any takes the next, so
// that with pipelined slots the batches fill each other's waits.
Plan plan_pops_ring_all_reduce(PopsShape shape, const Collective& all_reduce) {
  const NodeId nodes = shape.nodes();
  const std::vector<NodeId> ring = euler_ring(shape);
  const std::vector<Lane>& lanes = all_reduce.lanes;
  const std::uint64_t slots_per_batch = ceil_div(shape.d, shape.g);
  const std::uint64_t slots_per_step = ceil_div(lanes.size(), nodes) * slots_per_batch;
  const std::uint64_t steps = std::uint64_t{gathers_by_broadcast(shape) ? 1U : 2U} * (nodes - 1);
  Plan plan{"euler-ring", Schedule(nodes), std::nullopt, pops_all_reduce_bound(shape, lanes.size())};
  for (std::uint64_t step = 0; step < steps; ++step) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      const NodeId from = ring[(lane + step) % nodes];
      const Slot slot =
          checked_slot(step * slots_per_step + lane / nodes * slots_per_batch + from % shape.d / shape.g);
      shape.hop(plan.schedule, slot, from, lanes[lane], ring[(lane + step + 1) % nodes], lanes[lane],
                plan.schedule.new_packet(),
                step + 1 < nodes ? hal::Action::take_add : hal::Action::take_store);
    }
  }
  Slot slot = plan.schedule.slots();
  for (std::size_t lane = 0; gathers_by_broadcast(shape) && lane < lanes.size(); ++lane)
    broadcast_pops_lane(shape, plan.schedule, slot++, ring[(lane + nodes - 1) % nodes], lanes[lane]);
  return plan;
}

}  // namespace lightloom::planning

#include "registry.hpp"

#include <lightloom/platforms/systems/built_in.hpp>
#include <lightloom/platforms/workloads/traffic/traffic_pattern.hpp>

#include "bus.hpp"
#include "o1turn.hpp"

namespace example {
namespace {

// A POPS schedule: a broadcast in which each node passes the row on to the next.
planning::Plan plan_chain(planning::PopsShape shape, const planning::Collective& broadcast) {
  planning::Plan plan;
  plan.algorithm = "chain";
  plan.schedule = planning::Schedule(shape.nodes());
  planning::Slot slot = 0;
  for (const planning::Lane lane : broadcast.lanes) {
    const std::uint32_t packet = plan.schedule.new_packet();
    for (core::NodeId hop = 1; hop < shape.nodes(); ++hop) {
      const core::NodeId from = (broadcast.root + hop - 1) % shape.nodes();
      shape.hop(plan.schedule, slot++, from, lane, (from + 1) % shape.nodes(), lane, packet,
                hal::Action::take_store);
    }
  }
  return plan;
}

// A traffic pattern: nodes 0 and 1 send to each other, as do 2 and 3, and so on.
workloads::DestinationRule fit_pairs(scenario::Scenario& /*scenario*/, core::NodeId nodes) {
  if (nodes % 2 != 0) scenario::refuse("it needs an even node count");
  return [](core::NodeId source, core::Random& /*random*/) { return source ^ 1U; };
}

}  // namespace

scenario::Registry registry() {
  scenario::Registry all = systems::built_in_registry();
  all.fabrics.push_back(bus_kind());
  all.workloads.push_back(fir_kind());
  all.routing_algorithms.push_back(o1turn_algorithm());
  all.pops_schedules.push_back({"chain", planning::Operation::broadcast, plan_chain});

  std::vector<workloads::TrafficPattern> patterns = workloads::built_in_patterns();
  patterns.push_back({"pairs", {}, fit_pairs});
  *std::ranges::find(all.workloads, "traffic", &scenario::WorkloadKind::name) =
      workloads::traffic_kind(patterns);
  return all;
}

}  // namespace example

// A fabric (bus.hpp), a kernel and a traffic pattern, none of which Lightloom knows, run from a scenario
// file.
#include <iostream>
#include <systemc>

#include <lightloom/kernels/comm/messenger.hpp>
#include <lightloom/platforms/report/json_report.hpp>
#include <lightloom/platforms/systems/built_in.hpp>
#include <lightloom/platforms/systems/system.hpp>
#include <lightloom/platforms/workloads/traffic/traffic_pattern.hpp>

#include "bus.hpp"

namespace example {

struct RelayJob {
  std::uint32_t token = 0;
};

// A token goes once round the nodes, and each adds its number to it.
rt::Routine relay(rt::Task& task) {
  const std::span<std::uint32_t> token(&task.memory().job<RelayJob>().token, 1);
  comm::Messenger messenger(task);
  const std::uint32_t node = messenger.node();
  const std::uint32_t nodes = messenger.nodes();
  if (node != 0) co_await messenger.receive(node - 1, token);
  token[0] += node;
  task.charge(task.costs().add);
  co_await messenger.send((node + 1) % nodes, token);
  if (node == 0) co_await messenger.receive(nodes - 1, token);
}

class Relay final : public scenario::KernelWorkload {
 public:
  std::string algorithm() const override { return "ring"; }
  scenario::Program program() const override { return {"relay", relay}; }
  node::NodeMemory load(core::NodeId /*node*/) const override {
    return node::NodeMemory::for_job<RelayJob>();
  }
  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& /*result*/) const override {
    const std::size_t nodes = memories.size();
    return memories[0].view().job<RelayJob>().token == nodes * (nodes - 1) / 2 ? "" : "the token is wrong";
  }
};

workloads::DestinationRule fit_pairs(scenario::Scenario& /*scenario*/, core::NodeId nodes) {
  if (nodes % 2 != 0) scenario::refuse("it needs an even node count");
  return [](core::NodeId source, core::Random& /*random*/) { return source ^ 1U; };
}

scenario::Registry extended_registry() {
  scenario::Registry all = systems::built_in_registry();
  all.fabrics.push_back(bus_kind());
  all.workloads.push_back(
      {{"relay", "Passes a token round the nodes", {}},
       [](scenario::Scenario&, scenario::FabricDesign&) { return std::make_unique<Relay>(); }});
  std::vector<workloads::TrafficPattern> patterns = workloads::built_in_patterns();
  patterns.push_back({"pairs", {}, fit_pairs});
  *std::ranges::find(all.workloads, "traffic", &scenario::WorkloadKind::name) =
      workloads::traffic_kind(patterns);
  return all;
}

systems::RunPlan plan(const std::vector<std::string>& arguments) {
  return systems::plan_run(extended_registry(), scenario::Settings::from_arguments(arguments));
}

}  // namespace example

int sc_main(int /*argc*/, char* /*argv*/[]) {
  using namespace lightloom;
  systems::System relay("relay", example::plan({SCENARIO, "workload.kind=relay"}));
  systems::System traffic("traffic", example::plan({SCENARIO, "workload.kind=traffic",
                                                    "workload.pattern=pairs", "workload.messages=100"}));
  sc_core::sc_start();

  const scenario::Result relayed = relay.result();
  const scenario::Result carried = traffic.result();
  std::cout << report::to_json(relayed);
  return relayed.passed() && carried.passed() && carried.fields.number("messages.delivered") == 600 ? 0 : 1;
}

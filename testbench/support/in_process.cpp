#include "lightloom/testbench/support/in_process.hpp"

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::testbench {

systems::RunPlan plan_of(std::string_view settings, const scenario::Registry& registry) {
  return systems::plan_run(registry, scenario::Settings::from_arguments(scenario::split(settings, " ")));
}

systems::RunPlan plan_with(std::string_view settings, std::unique_ptr<scenario::Workload> workload,
                           scenario::Registry registry) {
  registry.workloads.push_back({{"own", "", {}}, [&workload](scenario::Scenario&, scenario::FabricDesign&) {
                                  return std::move(workload);
                                }});
  return plan_of(std::string(settings) + " workload.kind=own", registry);
}

}  // namespace lightloom::testbench

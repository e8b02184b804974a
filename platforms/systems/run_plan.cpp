#include "lightloom/platforms/systems/run_plan.hpp"

#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/systems/node_keys.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"
#include "lightloom/platforms/systems/run_limits.hpp"
#include "lightloom/platforms/systems/slot_keys.hpp"
#include "lightloom/platforms/systems/yield_figures.hpp"
#include "lightloom/platforms/workloads/items.hpp"

namespace lightloom::systems {
namespace {

constexpr scenario::Key fabric_kind_key =
    scenario::Key::text("fabric.kind", "", "The fabric; see `list fabrics`");
constexpr scenario::Key workload_kind_key =
    scenario::Key::text("workload.kind", "sum", "The workload; see `list workloads`");

}  // namespace

scenario::KeyGroup general_keys() {
  return {"general", "Every scenario", {scenario::seed_key, fabric_kind_key, workload_kind_key}};
}

std::unique_ptr<scenario::FabricDesign> design_fabric(const scenario::Registry& registry,
                                                      scenario::Scenario& scenario) {
  const std::vector<scenario::Key> keys = registry.all_keys();
  scenario.use_declared_spellings(keys);
  scenario.refuse_unknown(keys);
  scenario.registry = &registry;
  auto fabric = scenario.choose(fabric_kind_key, registry.fabrics).design(scenario);
  resolve_optics(scenario, *fabric);
  return fabric;
}

RunPlan read_run(const scenario::Registry& registry, scenario::Scenario& scenario) {
  const scenario::Phase phase("planning");
  RunPlan plan{.seed = scenario.integer(scenario::seed_key), .fabric = design_fabric(registry, scenario)};
  require_memory_for(*plan.fabric);
  plan.workload = scenario.choose(workload_kind_key, registry.workloads).plan(scenario, *plan.fabric);
  if (plan.workload->has_output()) plan.output = scenario.output_file(workloads::output_key);
  if (plan.kernels() != nullptr) {
    set_node_defaults(scenario, plan.kernels()->program());
    plan.processor = read_processor(scenario, *plan.fabric);
    plan.kernels()->set_processor(plan.processor);
    plan.make_processor =
        read_firmware(scenario, registry, plan.kernels()->program(), plan.processor, plan.fabric->nodes());
  }

  if (plan.mode() == scenario::RunMode::fixed_schedule) {
    plan.offload = read_offload(scenario);
    if (!plan.offload) plan.needed_slot_work = worst_slot_work(plan.schedule()->schedule, plan.processor);
  } else {
    plan.access = plan.fabric->read_access(scenario);
    plan.messages = read_message_service(scenario, *plan.fabric, plan.access.packets_in_flight);
    plan.messages.drops_unreachable = read_drops_unreachable(scenario);
  }
  plan.failures = read_failures(scenario, *plan.fabric, plan.mode() != scenario::RunMode::fixed_schedule);
  if (plan.slotted() != nullptr)
    plan.slot = read_slot_timing(scenario, *plan.slotted(), plan.needed_slot_work);
  plan.fabric->plan_released_run(plan.access, plan.schedule(), plan.slot ? plan.slot->work : 0);

  plan.energy = read_energy(scenario, *plan.fabric, plan.kernels() != nullptr);
  plan.expectations = read_expectations(scenario, *plan.fabric);
  plan.yield = read_yield_request(scenario, *plan.fabric);
  plan.is_self_contained = registry.is_self_contained;
  plan.inputs = scenario.inputs();
  plan.resolved = scenario.resolved();
  plan.remarks = scenario.remarks();
  require_memory_for(std::span(&plan, 1));
  return plan;
}

RunPlan plan_run(const scenario::Registry& registry, scenario::Settings settings) {
  scenario::Scenario scenario(std::move(settings));
  RunPlan plan = read_run(registry, scenario);
  scenario.refuse_unused(fmt::format("{} ({}) on {}", plan.resolved.text(workload_kind_key.name),
                                     plan.workload->algorithm(), plan.fabric->title()));
  return plan;
}

}  // namespace lightloom::systems

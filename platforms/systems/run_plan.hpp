#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "lightloom/models/node/network_interface.hpp"
#include "lightloom/models/node/processor.hpp"
#include "lightloom/models/optics/yield.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/systems/energy.hpp"
#include "lightloom/platforms/systems/expectations.hpp"
#include "lightloom/platforms/systems/fault_keys.hpp"

namespace lightloom::systems {

/// A fully validated scenario, ready to build. No SystemC object exists yet.
struct RunPlan {
  std::uint64_t seed = 1;
  std::unique_ptr<scenario::FabricDesign> fabric;
  std::unique_ptr<scenario::Workload> workload;
  node::ProcessorConfig processor;
  /// Creates each node's processor. Empty for native processors.
  node::ProcessorFactory make_processor;
  node::MessageService::Config messages;
  bool offload = false;
  /// The slot task's worst-case response time, from the cost table. It is 0 if no processor has slot
  /// deadlines.
  core::Time needed_slot_work = 0;
  EnergyModel energy;
  std::vector<Expectation> expectations;
  std::optional<std::filesystem::path> output;
  std::vector<std::filesystem::path> inputs;
  scenario::Value resolved;
  std::vector<scenario::Result::Remark> remarks;

  scenario::MediumAccess access;         ///< Empty under a fixed schedule.
  std::optional<core::SlotTiming> slot;  ///< Empty unless the fabric is slotted.
  std::optional<optics::YieldRequest> yield;
  std::optional<FailurePlan> failures;
  bool is_self_contained = false;  ///< See scenario::Registry.

  /// The configuration of a native processor, with no more of the frame arena than can be used.
  node::ProcessorConfig native_processor() const {
    node::ProcessorConfig config = processor;
    if (is_self_contained)
      config.frame_bytes = std::min(config.frame_bytes, kernels()->program().max_frame_bytes);
    return config;
  }

  scenario::RunMode mode() const { return workload->run_mode(); }

  std::uint32_t coarsening() const { return direct() != nullptr ? direct()->coarsening() : 1; }

  // Each of these is null where it does not apply.
  scenario::SlottedDesign* slotted() const {
    return fabric->is_slotted() ? static_cast<scenario::SlottedDesign*>(fabric.get()) : nullptr;
  }
  scenario::KernelWorkload* kernels() const {
    const bool has_kernels =
        mode() == scenario::RunMode::fixed_schedule || mode() == scenario::RunMode::kernels;
    return has_kernels ? static_cast<scenario::KernelWorkload*>(workload.get()) : nullptr;
  }
  scenario::DirectWorkload* direct() const {
    return mode() == scenario::RunMode::direct ? static_cast<scenario::DirectWorkload*>(workload.get())
                                               : nullptr;
  }
  const planning::Plan* schedule() const { return kernels() != nullptr ? kernels()->plan() : nullptr; }
};

scenario::KeyGroup general_keys();

std::unique_ptr<scenario::FabricDesign> design_fabric(const scenario::Registry& registry,
                                                      scenario::Scenario& scenario);

/// Reads every key that a run uses. Scenario::unused() then lists the rest.
RunPlan read_run(const scenario::Registry& registry, scenario::Scenario& scenario);

/// Calls `read_run`, and rejects any key that was not used. Throws BadInput for bad input.
RunPlan plan_run(const scenario::Registry& registry, scenario::Settings settings);

}  // namespace lightloom::systems

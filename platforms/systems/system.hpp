#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "lightloom/models/node/native_processor.hpp"
#include "lightloom/platforms/systems/bottleneck_search.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::systems {

/// A plan, elaborated: the fabric, and a processor and an interface for each node. Construct it before
/// sc_start(), which returns when the run ends, and then ask for the result. Several can share a simulation.
class System {
 public:
  /// The caller supplies the processors and interfaces of `own_nodes`. With a workload that has neither
  /// kernels nor traffic, the caller drives the fabric.
  System(const char* name, RunPlan plan, std::set<core::NodeId> own_nodes = {});
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  ~System();

  const RunPlan& plan() const { return plan_; }
  /// To attach probes.
  core::Context& context() { return context_; }
  /// To add tasks beside a native node's kernel.
  node::NativeProcessor& processor(core::NodeId node) {
    return dynamic_cast<node::NativeProcessor&>(*processors_.at(node));
  }

  node::NodeMemory& memory(core::NodeId node) { return memories_.at(node); }
  /// Null under a fixed schedule.
  core::Fabric* fabric();
  /// The one that the workload uses, or else one that is made now for the caller's own interfaces.
  node::MessageService& message_service();
  node::NetworkInterface::Config interface_config();
  /// Says that the kernel's work on one of the caller's own nodes is done.
  void finish(core::NodeId node);

  /// Every resource of the fabric, the idle ones too.
  std::vector<core::ResourceUse> usage() const;
  scenario::Result result();

 private:
  class Modules;

  void add_nodes(const scenario::KernelWorkload& kernels);
  std::unique_ptr<node::Processor> make_processor(node::NetworkInterface& interface,
                                                  node::NodeMemory& memory);
  void node_finished();
  void judge(scenario::Result& result);
  void judge_callers_messages(scenario::Result& result) const;
  std::optional<ProcessorTime> processor_time() const;
  core::Time network_time() const;
  std::string stall_report() const;
  std::string slot_advice() const;

  RunPlan plan_;
  core::Context context_;
  std::unique_ptr<Modules> modules_;
  std::optional<node::SlotClock> slot_clock_;
  std::optional<node::MessageService> messages_;
  std::vector<node::NodeMemory> memories_;
  std::set<core::NodeId> unfinished_own_nodes_;
  /// These two are empty for the caller's own nodes.
  std::deque<std::optional<node::NetworkInterface>> interfaces_;
  std::vector<std::unique_ptr<node::Processor>> processors_;
  core::NodeId unfinished_ = 0;
};

/// Runs the simulation to its end, with Lightloom's own reports kept for the result and not printed.
/// What a process throws comes out as it was thrown.
void simulate();

}  // namespace lightloom::systems

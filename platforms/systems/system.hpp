#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lightloom/models/core/fabric_multiplexer.hpp"
#include "lightloom/models/node/native_processor.hpp"
#include "lightloom/platforms/systems/bottleneck_search.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::systems {

/// An elaborated plan: the fabric, and one processor and NIC per node. Construct it before sc_start(), which
/// returns when the run ends, and then call result(). Several systems can share one simulation.
class System {
 public:
  /// The caller supplies the processors and NICs of `own_nodes`. If the workload has neither kernels nor
  /// traffic, the caller drives the fabric.
  System(const char* name, RunPlan plan, std::set<core::NodeId> own_nodes = {});
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  ~System();

  const RunPlan& plan() const { return plan_; }
  /// Use this to attach probes.
  core::Context& context() { return context_; }
  /// Use this to add tasks beside a native node's kernel.
  node::NativeProcessor& processor(core::NodeId node) {
    return dynamic_cast<node::NativeProcessor&>(*processors_.at(node));
  }
  /// One entry per node, native or not. It is null for the caller's own nodes.
  const std::vector<std::unique_ptr<node::Processor>>& processors() const { return processors_; }

  node::NodeMemory& memory(core::NodeId node) { return memories_.at(node); }
  /// Null under a fixed schedule.
  core::Fabric* fabric();
  /// Returns the workload's message service, or creates one for the caller's own NICs.
  node::MessageService& message_service();
  /// The fabric as a second message service sees it, beside `message_service`. Call this first. It is only
  /// for a workload that has neither kernels nor traffic.
  core::Fabric& share_fabric();
  node::NetworkInterface::Config interface_config();
  /// Reports that the kernel has finished on one of the caller's own nodes.
  void finish(core::NodeId node);

  /// The share of the run that is done, if it can be estimated.
  std::optional<double> progress() const;
  /// Under `simulate(systems)`, ends the run with the status "timed-out" once another thread sets the flag.
  void stop_when(const std::atomic<bool>& time_is_up) { time_is_up_ = &time_is_up; }

  /// Lists every resource of the fabric, including idle ones.
  std::vector<core::ResourceUse> usage() const;
  scenario::Result result();

 private:
  class Modules;
  friend void simulate(const std::vector<System*>& systems);

  void add_nodes(const scenario::KernelWorkload& kernels);
  std::unique_ptr<node::Processor> make_processor(node::NetworkInterface& interface,
                                                  node::NodeMemory& memory);
  void node_finished();
  void stop_if_time_is_up();
  void check_outcome(scenario::Result& result);
  void check_external_messages(scenario::Result& result) const;
  std::optional<ProcessorTime> processor_time() const;
  void add_processor_use(scenario::ProcessorFigures& figures) const;
  core::Time network_time() const;
  std::string stall_report() const;
  std::string slot_advice() const;

  /// A copy, because a name from sc_gen_unique_name is overwritten when the context names its process.
  std::string name_;
  RunPlan plan_;
  core::Context context_;
  std::unique_ptr<Modules> modules_;
  std::optional<node::SlotClock> slot_clock_;
  std::optional<core::FabricMultiplexer> multiplexer_;
  std::optional<node::MessageService> messages_;
  std::vector<node::NodeMemory> memories_;
  std::set<core::NodeId> unfinished_own_nodes_;
  /// The caller's own nodes have empty entries in both containers.
  std::deque<std::optional<node::NetworkInterface>> interfaces_;
  std::vector<std::unique_ptr<node::Processor>> processors_;
  core::NodeId unfinished_ = 0;
  const std::atomic<bool>* time_is_up_ = nullptr;
};

/// Runs the simulation to its end. Lightloom's faults go into the result and are not printed. An exception
/// thrown by a process propagates unchanged.
void simulate();
/// Also reports the progress of these systems as a scenario::Phase.
void simulate(const std::vector<System*>& systems);

}  // namespace lightloom::systems

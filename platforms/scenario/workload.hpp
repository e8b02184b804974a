#pragma once

#include <optional>
#include <span>
#include <string>

#include "lightloom/kernels/rt/routine.hpp"
#include "lightloom/models/node/message_service.hpp"
#include "lightloom/models/node/node_memory.hpp"
#include "lightloom/models/node/processor.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"
#include "lightloom/platforms/scenario/medium_access.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::scenario {

/// The limit on simulated time: a million seconds. Adding any one delay that the keys allow then cannot
/// overflow the 64-bit clock.
inline constexpr core::Time longest_run = 1'000'000'000'000'000'000;

/// What drives the fabric in a run.
enum class RunMode : std::uint8_t {
  fixed_schedule,  ///< Kernels on the nodes' processors, following a schedule on a slotted fabric.
  kernels,         ///< Kernels on the nodes' processors, through the message service.
  direct,          ///< A DirectWorkload, through the message service, with no processors.
  external,        ///< The enclosing platform.
};

/// A workload as a scenario describes it, with its data loaded. Derive from KernelWorkload or DirectWorkload,
/// unless the enclosing platform generates the traffic.
class Workload {
 public:
  virtual ~Workload() = default;
  virtual std::string algorithm() const = 0;
  /// Whether `workload.output` applies.
  virtual bool has_output() const { return false; }
  virtual RunMode run_mode() const { return RunMode::external; }
  /// The share of the run that is done, from 0 to 1, for the progress line. It is called often.
  virtual std::optional<double> progress(const core::Context& /*context*/, core::NodeId /*nodes*/) const {
    return std::nullopt;
  }
};

struct Program {
  const char* name;  ///< The name of the kernel's task and of its firmware image.
  rt::Kernel kernel;
  /// For a kernel that runs by the clock, such as a periodic one: roughly how many cycles it lasts.
  hal::Cycles timed_cycles = 0;
  std::size_t frame_bytes = 0;  ///< If not 0, the default of `node.frame_bytes`.
  /// A bound on what the kernel takes from its frame arena on the host. It saves memory in a large network.
  std::size_t max_frame_bytes = ~std::size_t{0};
};

/// Runs one kernel on every node's processor.
class KernelWorkload : public Workload {
 public:
  RunMode run_mode() const final { return plan() != nullptr ? RunMode::fixed_schedule : RunMode::kernels; }
  virtual Program program() const = 0;
  /// The fixed schedule that the kernel runs; null if it uses the message service.
  virtual const planning::Plan* plan() const { return nullptr; }

  /// Called while the run is planned, for a workload that depends on the processors' clock or costs.
  virtual void set_processor(const node::ProcessorConfig& /*processor*/) {}
  /// Called before the run, for a workload that has a probe of its own.
  virtual void observe(core::Context& /*context*/) {}

  virtual node::NodeMemory load(core::NodeId node) const = 0;
  /// Called if every kernel has finished. Compares the nodes' memories with a sequential computation, and
  /// adds the output. Returns what is wrong, or an empty string. NodeMemory::checked reads an array safely
  /// even if the firmware has overwritten its job.
  virtual std::string verify(std::span<node::NodeMemory> memories, Result& result) const = 0;
  /// Called before `verify`, and also after a run that failed.
  virtual void add_figures(std::span<node::NodeMemory> /*memories*/, Result& /*result*/) const {}
};

/// Drives the message service without processors. The run ends when the workload halts the timing wheel, or
/// when no event is left.
class DirectWorkload : public Workload {
 public:
  RunMode run_mode() const final { return RunMode::direct; }
  /// Called before `start`, for a workload that tries its choices on a replica of the fabric.
  virtual void set_medium(const MediumAccess& /*access*/) {}
  virtual void start(core::Context& context, node::MessageService& messages) = 0;
  /// Adds the workload's figures, and sets the status if it is not "ok". Returns a description of any wrong
  /// data, or an empty string.
  virtual std::string finish(Result& result) = 0;

  /// False if the messages carry no data, so that there is nothing to verify.
  virtual bool has_payloads() const { return true; }
  /// How many packets each simulated one stands for. It is known once the workload has started.
  virtual std::uint32_t coarsening() const { return 1; }
  /// The time to report, which is not the timing wheel's if the run is coarsened.
  virtual core::Time run_time(const core::Context& context) const { return context.run_time(); }
};

}  // namespace lightloom::scenario

#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "lightloom/kernels/hal/costs.hpp"
#include "lightloom/models/core/time.hpp"

namespace lightloom::core {
class Context;
}  // namespace lightloom::core

namespace lightloom::node {

class DebugTarget;
class Debugger;
class NetworkInterface;
class NodeMemory;

struct ProcessorConfig {
  core::Time cycle = 5000;
  hal::CostTable costs = hal::cortex_m3_costs;
  std::size_t frame_bytes = 4096;  ///< The arena for all tasks' coroutine frames.
  hal::FetchTiming fetch;          ///< Used only by an instruction-set simulator.
};

/// What one processor has used so far. Only an instruction-set simulator knows the optional figures.
struct ProcessorUse {
  std::uint64_t frame_bytes = 0;
  std::optional<std::uint64_t> instructions;
  std::optional<std::uint64_t> stack_bytes;
};

/// Cycles by function name.
using Profile = std::map<std::string, hal::Cycles>;

/// A processor model, which runs a node's kernel.
class Processor {
 public:
  virtual ~Processor() = default;

  /// Starts the tasks now. `on_finish` is called once, when the kernel's task has ended.
  virtual void start(std::function<void()> on_finish) = 0;
  /// Describes what blocks the kernel's task, as in "task sum waits for a lock". Empty once the task has
  /// ended.
  virtual std::string waiting() const = 0;
  /// The worst-case response time of the kernel's task so far, in cycles.
  virtual hal::Cycles worst_response() const = 0;
  virtual hal::Cycles busy_cycles() const { return 0; }
  virtual ProcessorUse use() const { return {}; }

  /// Pulses one of the user's interrupt lines, from hal::first_user_line on, as a device of the user's would.
  virtual void raise_interrupt(std::uint32_t /*line*/) {}

  // Only an instruction-set simulator implements the rest. Call `attach` and `start_profile` before the run.

  /// Returns null if the processor cannot be debugged. The debugger must outlive the run.
  virtual DebugTarget* attach(Debugger& /*debugger*/) { return nullptr; }
  virtual void start_profile() {}
  virtual void add_profile_to(Profile& /*profile*/) const {}
};

using ProcessorFactory =
    std::function<std::unique_ptr<Processor>(core::Context&, NetworkInterface&, NodeMemory&)>;

/// Selects the firmware for an instruction-set simulator.
struct FirmwareConfig {
  std::string kernel;                         ///< The name of a built-in image.
  std::optional<std::filesystem::path> file;  ///< An ELF file to run instead.
  /// A node that executes more instructions is treated as hung. The default grows with the number of nodes
  /// and the size of the node's memory.
  std::optional<std::uint64_t> max_instructions;
  /// How long the kernel runs by the clock, whatever its data. The default limit grows by this much.
  std::uint64_t timed_cycles = 0;
};

/// Loads the firmware once for all nodes. Throws BadInput if they cannot run it.
using FirmwareLoader = std::function<ProcessorFactory(const FirmwareConfig&, const ProcessorConfig&)>;

}  // namespace lightloom::node

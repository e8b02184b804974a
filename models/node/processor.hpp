#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lightloom/kernels/hal/costs.hpp"
#include "lightloom/models/core/time.hpp"

namespace lightloom::core {
class Context;
}  // namespace lightloom::core

namespace lightloom::node {

class NetworkInterface;
class NodeMemory;

struct ProcessorConfig {
  core::Time cycle = 5000;
  hal::CostTable costs = hal::cortex_m3_costs;
  std::size_t frame_bytes = 4096;  ///< The arena for all tasks' coroutine frames.
};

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
};

/// Loads the firmware once for all nodes. Throws BadInput if they cannot run it.
using FirmwareLoader = std::function<ProcessorFactory(const FirmwareConfig&, const ProcessorConfig&)>;

}  // namespace lightloom::node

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

/// What runs a node's kernel.
class Processor {
 public:
  virtual ~Processor() = default;

  /// Starts the tasks now. `on_finish` is called once, when the kernel's task has ended.
  virtual void start(std::function<void()> on_finish) = 0;
  /// What the kernel's task waits for, as in "task sum waits for a lock". Empty once it has ended.
  virtual std::string waiting() const = 0;
  /// The longest that a job of the kernel's task has taken, in cycles.
  virtual hal::Cycles worst_response() const = 0;
  /// The cycles for which it has not been idle.
  virtual hal::Cycles busy_cycles() const { return 0; }
};

using ProcessorFactory =
    std::function<std::unique_ptr<Processor>(core::Context&, NetworkInterface&, NodeMemory&)>;

/// What an instruction-set simulator runs.
struct FirmwareConfig {
  std::string kernel;                         ///< Names one of Lightloom's own images.
  std::optional<std::filesystem::path> file;  ///< An ELF file to run in its place.
  /// A node that executes more is taken never to end. Without it, the limit grows with the node's memory.
  std::optional<std::uint64_t> max_instructions;
};

/// Reads the firmware once for all nodes. Throws BadInput if they cannot run it.
using FirmwareLoader = std::function<ProcessorFactory(const FirmwareConfig&, const ProcessorConfig&)>;

}  // namespace lightloom::node

#pragma once

#include <functional>
#include <string>

#include "lightloom/kernels/hal/costs.hpp"
#include "lightloom/models/core/time.hpp"

namespace lightloom::node {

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
};

}  // namespace lightloom::node

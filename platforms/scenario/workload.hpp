#pragma once

#include <span>
#include <string>

#include "lightloom/kernels/rt/routine.hpp"
#include "lightloom/models/node/message_service.hpp"
#include "lightloom/models/node/node_memory.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"
#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::scenario {

/// A workload as a scenario describes it, with its data loaded. It is a KernelWorkload or a DirectWorkload.
class Workload {
 public:
  virtual ~Workload() = default;
  virtual std::string algorithm() const = 0;
  /// Whether `workload.output` applies.
  virtual bool has_output() const { return false; }
};

struct Program {
  const char* name;  ///< Of the kernel's function, its task, and its firmware image.
  rt::Kernel kernel;
};

/// Runs one kernel on every node's processor.
class KernelWorkload : public Workload {
 public:
  virtual Program program() const = 0;
  /// The fixed schedule that the kernel runs; null if it uses the message service.
  virtual const planning::Plan* plan() const { return nullptr; }

  virtual node::NodeMemory load(core::NodeId node) const = 0;
  /// Called if every kernel has finished. Compares the nodes' memories with a sequential computation, and
  /// adds the output. Returns what is wrong, or nothing.
  virtual std::string verify(std::span<node::NodeMemory> memories, Result& result) const = 0;
};

/// Drives the message service with no processors. The run ends when it halts the wheel, or nothing is left to
/// do.
class DirectWorkload : public Workload {
 public:
  virtual void start(core::Context& context, node::MessageService& messages) = 0;
  /// Adds its figures, and its status if that is not "ok". Returns what is wrong with the data, or nothing.
  virtual std::string finish(Result& result) = 0;
};

}  // namespace lightloom::scenario

#pragma once

#include <string>

#include "lightloom/kernels/hal/registers.hpp"
#include "lightloom/models/core/context.hpp"
#include "lightloom/models/node/dma.hpp"

namespace lightloom::node {

/// A NIC's interrupt output. The level is high while any enabled interrupt is pending.
class InterruptLine {
 public:
  virtual void set_interrupt(bool level) = 0;
  /// Where the processor is in its program, to append to a report that it misused the NIC.
  virtual std::string describe_misuse() const { return {}; }

 protected:
  ~InterruptLine() = default;
};

/// The state shared by the units of one NIC: its node number, DMA port and interrupt registers.
class InterfaceBus {
 public:
  InterfaceBus(core::Context& shared, core::NodeId id, Dma& memory)
      : context(shared), node(id), dma(memory) {}

  core::Context& context;
  const core::NodeId node;
  Dma& dma;

  void connect(InterruptLine& line) { line_ = &line; }

  std::uint32_t pending() const { return pending_; }
  std::uint32_t enabled() const { return enabled_; }
  void raise(hal::Irq irq) { update(pending_ | hal::mask_of(irq), enabled_); }
  void clear(std::uint32_t mask) { update(pending_ & ~mask, enabled_); }
  void enable(std::uint32_t mask) { update(pending_, mask); }

  /// Reports a firmware fault. `action` completes the sentence "node N ...".
  void misuse(const std::string& action) {
    context.report(core::fault::firmware, "node " + std::to_string(node) + " " + action + (line_ != nullptr ? line_->describe_misuse() : ""));
  }

 private:
  void update(std::uint32_t pending, std::uint32_t enabled) {
    const bool before = (pending_ & enabled_) != 0;
    const bool after = (pending & enabled) != 0;
    pending_ = pending;
    enabled_ = enabled;
    if (before != after && line_ != nullptr) line_->set_interrupt(after);
  }

  InterruptLine* line_ = nullptr;
  std::uint32_t pending_ = 0;
  std::uint32_t enabled_ = 0;
};

}  // namespace lightloom::node

#pragma once

#include <string>
#include <vector>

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

/// The value of the `context` register. Each task that uses the NIC selects a context of its own.
struct NicContext {
  std::uint32_t bits = 0;

  std::uint8_t number() const { return static_cast<std::uint8_t>(bits); }
  std::uint8_t stream() const { return static_cast<std::uint8_t>(bits >> LIGHTLOOM_CONTEXT_STREAM_SHIFT); }
  bool reports_errors() const { return (bits & hal::context::reports_errors) != 0; }
};

/// The registers that a NIC has once per context.
struct ContextRegisters {
  std::uint32_t sends_pending = 0;
  std::uint32_t receives_pending = 0;
  std::uint32_t error_status = 0;
  std::uint32_t error_peer = 0;
};

/// The state shared by the units of one NIC: its node number, DMA port, contexts and interrupt registers.
class InterfaceBus {
 public:
  InterfaceBus(core::Context& shared, core::NodeId id, Dma& memory)
      : context(shared), node(id), dma(memory) {}

  core::Context& context;
  const core::NodeId node;
  NicContext selected;
  Dma& dma;

  void connect(InterruptLine& line) { line_ = &line; }

  std::uint32_t pending() const { return pending_; }
  std::uint32_t enabled() const { return enabled_; }
  void raise(hal::Irq irq) { update(pending_ | hal::mask_of(irq), enabled_); }
  void clear(std::uint32_t mask) { update(pending_ & ~mask, enabled_); }
  void enable(std::uint32_t mask) { update(pending_, mask); }

  ContextRegisters& registers_of(NicContext owner) {
    if (owner.number() >= contexts_.size()) contexts_.resize(owner.number() + 1U);
    return contexts_[owner.number()];
  }
  /// `error` is one of hal::error.
  void raise_error(NicContext owner, std::uint32_t error, std::uint32_t peer) {
    ContextRegisters& registers = registers_of(owner);
    registers.error_status |= error;
    registers.error_peer = peer;
    raise(hal::Irq::error);
  }
  void clear_errors() {
    for (ContextRegisters& registers : contexts_) registers.error_status = registers.error_peer = 0;
  }

  /// Reports a firmware fault. `action` completes the sentence "node N ...".
  void misuse(const std::string& action) {
    context.report(core::fault::firmware, "node " + std::to_string(node) + " " + action +
                                              (line_ != nullptr ? line_->describe_misuse() : ""));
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
  std::vector<ContextRegisters> contexts_;
  std::uint32_t pending_ = 0;
  std::uint32_t enabled_ = 0;
};

}  // namespace lightloom::node

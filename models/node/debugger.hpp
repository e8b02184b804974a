#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::node {

/// A debugger's view of one Arm core.
class DebugTarget {
 public:
  /// Indices into Registers, after r0 to r12.
  enum Register : std::uint8_t { sp = 13, lr, pc, xpsr, register_count };
  using Registers = std::array<std::uint32_t, register_count>;

  virtual Registers registers() const = 0;
  virtual void set_register(std::size_t index, std::uint32_t value) = 0;
  /// These return false outside memory. They never access a device, whose registers have side effects.
  virtual bool read_memory(std::uint32_t address, std::span<std::byte> into) const = 0;
  virtual bool write_memory(std::uint32_t address, std::span<const std::byte> from) = 0;

 protected:
  ~DebugTarget() = default;
};

/// Controls the cores of a run. It halts them by not returning from a call, so simulated time stands still.
class Debugger {
 public:
  /// A core pauses before each of these addresses, and calls `reached`.
  virtual const std::set<std::uint32_t>& breakpoints() const = 0;
  /// The core is between two instructions. This may be called more than once at the same place.
  virtual void reached(core::NodeId node) = 0;
  /// The core is about to execute. Returns true if it must pause after one instruction.
  virtual bool resumes(core::NodeId node) = 0;
  /// The core has a fault that ends the run.
  virtual void faulted(core::NodeId node, const std::string& message) = 0;

 protected:
  ~Debugger() = default;
};

}  // namespace lightloom::node

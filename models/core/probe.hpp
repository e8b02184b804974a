#pragma once

#include <cstdint>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::core {

/// A packet has crossed a coupler or a link. On a fabric without slots, `slot` is 0.
struct Hop {
  std::uint64_t slot;
  Time time;  ///< When its last bit arrived.
  std::uint64_t from;
  std::uint64_t to;
  const Packet& packet;
};

/// Watches a simulation without changing it.
class Probe {
 public:
  virtual ~Probe() = default;
  virtual void hopped(const Hop& /*hop*/) {}
  /// `task` is null when the processor goes idle.
  virtual void task_switched(Time /*time*/, NodeId /*node*/, const char* /*task*/) {}
};

}  // namespace lightloom::core

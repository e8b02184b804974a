#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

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

/// A step in a message's life. The messages of one pair of nodes take each step in order.
struct MessageEvent {
  enum class Step : std::uint8_t {
    queued,        ///< Made by a source that has a queue of its own before the message service.
    sent,          ///< Taken by the message service.
    kept_waiting,  ///< It has begun to arrive, and its receiver has no room for it yet.
    accepted,
    delivered,
    dropped,
  };

  Step step;
  Time time;
  NodeId source;
  NodeId destination;
  std::uint32_t bytes = 0;
  std::uint32_t tag = 0;
  bool counts_in_latency = true;
  bool to_inbox = false;
  std::optional<std::uint64_t> staged_at;
  Time arrival = 0;       ///< Once delivered, when its last bit came.
  std::string_view name;  ///< When queued, what its source calls it, if anything.
};

/// Watches a simulation without changing it.
class Probe {
 public:
  virtual ~Probe() = default;
  virtual void hopped(const Hop& /*hop*/) {}
  /// `task` is null when the processor goes idle.
  virtual void task_switched(Time /*time*/, NodeId /*node*/, const char* /*task*/) {}

  virtual void message_moved(const MessageEvent& /*event*/) {}
  /// `settled` says that all of the node's messages have been acknowledged.
  virtual void barrier_entered(Time /*time*/, NodeId /*node*/, bool /*settled*/) {}
  virtual void barrier_left(Time /*time*/, NodeId /*node*/) {}
  /// Only on a fabric with a NodeBuffer.
  virtual void staged(Time /*time*/, NodeId /*node*/, std::uint64_t /*address*/, std::uint32_t /*bytes*/) {}
  virtual void unstaged(Time /*time*/, NodeId /*node*/) {}

  /// A fixed schedule's slot 0 begins. The message service counts slots from time 0.
  virtual void slot_clock_started(Time /*time*/) {}
  /// A frame of a fixed schedule is handed over, to leave at `launch`. Each listener receives the same
  /// object, unless it is damaged.
  virtual void frame_sent(Time /*launch*/, const Packet& /*frame*/) {}
  virtual void frame_received(Time /*time*/, NodeId /*node*/, const Packet& /*frame*/) {}
};

}  // namespace lightloom::core

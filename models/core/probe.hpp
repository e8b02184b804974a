#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::core {

/// A packet's crossing of one coupler or link. `slot` is 0 on an unslotted fabric.
struct Hop {
  std::uint64_t slot;
  Time time;  ///< Arrival time of the last bit.
  std::uint64_t from;
  std::uint64_t to;
  const Packet& packet;
};

/// A change in a message's state. Messages between one pair of nodes pass through each step in order.
struct MessageEvent {
  enum class Step : std::uint8_t {
    queued,        ///< Created by a source that has its own queue ahead of the message service.
    sent,          ///< Handed to the message service.
    kept_waiting,  ///< The first packet has arrived, but the receiver has no buffer for the message yet.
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
  Time arrival = 0;          ///< For `delivered`: the arrival time of the last bit.
  std::string_view name;     ///< For `queued`: the source's name for the message, if any.
  std::uint8_t service = 0;  ///< The order holds only within one message service, and one stream.
  std::uint8_t stream = 0;
  Time created = 0;  ///< Set by the message service.
};

/// Observes a simulation without affecting it.
class Probe {
 public:
  virtual ~Probe() = default;
  virtual void hopped(const Hop& /*hop*/) {}
  /// `task` is null when the processor goes idle.
  virtual void task_switched(Time /*time*/, NodeId /*node*/, const char* /*task*/) {}
  /// `lines` has one bit for each of the processor's interrupt lines that is pending or being handled.
  virtual void interrupts_changed(Time /*time*/, NodeId /*node*/, std::uint32_t /*lines*/) {}

  virtual void message_moved(const MessageEvent& /*event*/) {}
  /// `settled` is true if all of the node's messages have been acknowledged.
  virtual void barrier_entered(Time /*time*/, NodeId /*node*/, bool /*settled*/) {}
  virtual void barrier_left(Time /*time*/, NodeId /*node*/) {}
  /// These two are called only on a fabric that has a NodeBuffer.
  virtual void staged(Time /*time*/, NodeId /*node*/, std::uint64_t /*address*/, std::uint32_t /*bytes*/) {}
  virtual void unstaged(Time /*time*/, NodeId /*node*/) {}

  /// Called when slot 0 of a fixed schedule begins. The message service instead counts slots from time 0.
  virtual void slot_clock_started(Time /*time*/) {}
  /// Called when a frame of a fixed schedule is submitted for transmission at `launch`. Every listener
  /// receives the same Packet object, unless the frame is corrupted.
  virtual void frame_sent(Time /*launch*/, const Packet& /*frame*/) {}
  virtual void frame_received(Time /*time*/, NodeId /*node*/, const Packet& /*frame*/) {}
};

}  // namespace lightloom::core

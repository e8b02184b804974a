#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::core {

class NodeBuffer;

/// The accumulated busy time of a coupler, link, transmitter or receiver.
struct ResourceUse {
  std::string name;
  Time busy = 0;
  double ceiling = 1;  ///< Utilisation at full capacity; below 1 if part of each slot is always idle.
};

/// When a fabric starts packets. On the idle fabric, a packet waits for the next tick, and its latency from
/// there repeats every `period_ticks`.
struct Clocking {
  Time tick = 1;
  std::uint64_t period_ticks = 1;
};

/// Receives packets from a fabric. The fabric calls it from the timing wheel, never from inside `inject`.
class PacketSink {
 public:
  /// Called when the packet's last bit reaches `node`. That is where the hardware delivered the packet, and
  /// may differ from its destination. The packet may be a corrupted copy.
  virtual void arrived_at(NodeId node, PacketPtr packet) {
    if (node == packet->destination) return arrived(std::move(packet));
    lost(std::move(packet), "it arrives at node " + std::to_string(node));
  }
  /// As `arrived_at`, for a fabric that always delivers to `packet->destination`.
  virtual void arrived(PacketPtr packet) = 0;
  /// Called for a packet that will never arrive.
  virtual void lost(PacketPtr packet, const std::string& reason) = 0;

  /// As `lost`, if the fabric knows that failures have left no path to the packet's destination.
  virtual void no_path(PacketPtr packet, const std::string& reason) { lost(std::move(packet), reason); }

  /// A hint that the packet is about to arrive. A fabric that delivers many packets at once gives it for all
  /// of them first, so that the sink's cache misses overlap.
  virtual void prefetch(const Packet& /*packet*/) {}

 protected:
  ~PacketSink() = default;
};

/// The interface between the message service and a network. A fabric may reorder and corrupt packets, but
/// must report each one to its PacketSink as arrived or lost.
class Fabric {
 public:
  virtual ~Fabric() = default;

  virtual NodeId nodes() const = 0;
  /// The maximum payload of a packet, excluding framing.
  virtual std::uint32_t payload_bytes() const = 0;

  /// Queues a packet at its source. The message service limits how many are queued. The source may equal the
  /// destination. The fabric fills in `packet->delays`.
  virtual void inject(PacketPtr packet) = 0;

  /// The time that an acknowledgement takes from `destination` back to `source`. It uses no bandwidth.
  virtual Time reply_delay(NodeId source, NodeId destination) const = 0;

  /// Every call must list the same resources in the same order.
  virtual std::vector<ResourceUse> usage() const = 0;

  /// The longest latency on the idle fabric, if a run's first packets may be much faster than that. Automatic
  /// measurement windows allow for it.
  virtual Time longest_idle_latency() const { return 0; }
  /// A fabric with slots or a clock overrides this, for the estimates of a loosely timed Interconnect.
  virtual Clocking clocking() const { return {}; }
  /// The total time for which injection has been paused, for example by reconfiguration.
  virtual Time paused_time() const { return 0; }
  /// False if a known failure is on the fabric's only path between two nodes. A RelayedFabric then sends
  /// their packets through other nodes. A fabric that routes around failures itself does not override this.
  virtual bool has_direct_path(NodeId /*source*/, NodeId /*destination*/) const { return true; }

  /// For an access method with a long memory, such as exponential back-off: the length in packets below which
  /// a transfer does not get its long-run share. Automatic coarsening keeps transfers this long where it can.
  virtual std::uint64_t settling_packets() const { return 0; }
  /// True if the fabric takes a packet's length from Packet::size. Otherwise it is given size-only messages
  /// as zeros, which costs memory and time.
  virtual bool carries_size_only_packets() const { return false; }

  /// Returns null if the fabric has no per-node buffers. Staging then does nothing, and no packet is held.
  virtual NodeBuffer* buffer(NodeId /*node*/) { return nullptr; }

  void attach(PacketSink& packet_sink) { sink_ = &packet_sink; }

 protected:
  PacketSink& sink() const { return *sink_; }

 private:
  PacketSink* sink_ = nullptr;
};

struct SlotRef {
  std::uint64_t number = 0;
  Time launch = 0;  ///< When the slot's lasers turn on.
};

class FrameSink {
 public:
  virtual void frame_arrived(NodeId node, PacketPtr frame) = 0;

  /// A failure has destroyed the frame in `slot`. `event` is an index into Failures::events.
  virtual void frame_lost(const PacketPtr& /*frame*/, std::uint64_t /*slot*/, std::uint32_t /*event*/) {}
  /// See PacketSink::prefetch.
  virtual void prefetch(const Packet& /*frame*/) {}

 protected:
  ~FrameSink() = default;
};

/// A fabric whose nodes choose their own channel in each slot. `transmit` and `listen` must be called no
/// later than the slot's launch time.
class SlottedFabric {
 public:
  virtual ~SlottedFabric() = default;

  virtual NodeId nodes() const = 0;
  virtual std::uint32_t payload_bytes() const = 0;
  virtual std::uint32_t channels() const = 0;

  virtual void transmit(NodeId node, std::uint32_t channel, SlotRef slot, PacketPtr frame) = 0;
  virtual void listen(NodeId node, std::uint32_t channel, SlotRef slot) = 0;

  virtual std::vector<ResourceUse> usage() const = 0;

  void attach(FrameSink& frame_sink) { sink_ = &frame_sink; }

 protected:
  FrameSink& sink() const { return *sink_; }

 private:
  FrameSink* sink_ = nullptr;
};

}  // namespace lightloom::core

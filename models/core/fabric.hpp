#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::core {

/// How long a coupler, link, transmitter or receiver has been in use so far.
struct ResourceUse {
  std::string name;
  Time busy = 0;
  double ceiling = 1;  ///< Its busy share at full capacity. Below 1 where part of each slot is idle.
};

/// Where a fabric hands packets back. It calls from the timing wheel, never from inside `inject`.
class PacketSink {
 public:
  /// The last bit has reached `node`: the one that the hardware took the packet to, whatever its header says.
  /// It may be a damaged copy.
  virtual void arrived_at(NodeId node, PacketPtr packet) {
    if (node == packet->destination) return arrived(std::move(packet));
    lost(std::move(packet), "it arrives at node " + std::to_string(node));
  }
  /// For a fabric that does not track the node, which is then taken to be `packet->destination`.
  virtual void arrived(PacketPtr packet) = 0;
  /// The packet will never arrive, for the reason given.
  virtual void lost(PacketPtr packet, const std::string& reason) = 0;

 protected:
  ~PacketSink() = default;
};

/// Memory that a fabric keeps for a node at the far end of the node's link. Addresses are the node's own.
class NodeBuffer {
 public:
  /// Copies as much of the data as fits, whenever the link is idle. It replaces what was staged there.
  virtual void stage(std::uint64_t address, std::span<const std::byte> data) = 0;
  virtual void unstage() = 0;
  /// Reads staged data for a packet, and gives the bytes that must cross the link first. Empty unless all of
  /// it was staged.
  virtual std::optional<std::uint32_t> read_staged(std::uint64_t address, std::span<std::byte> into) = 0;
  /// Sends a held packet over the link, and says when it arrives.
  virtual Time bring_down(const Packet& packet) = 0;

 protected:
  ~NodeBuffer() = default;
};

/// Medium access for the message service. A fabric may reorder and damage packets, but accounts for each.
class Fabric {
 public:
  virtual ~Fabric() = default;

  virtual NodeId nodes() const = 0;
  /// The most that a packet carries, framing apart.
  virtual std::uint32_t payload_bytes() const = 0;

  /// Queues a packet at its source; the service bounds how many. Source and destination may be one node.
  /// The fabric fills in the packet's delays.
  virtual void inject(PacketPtr packet) = 0;

  /// How long the acknowledgement of such a packet takes to come back. It uses no bandwidth.
  virtual Time reply_delay(NodeId source, NodeId destination) const = 0;

  /// Always the same resources, in the same order.
  virtual std::vector<ResourceUse> usage() const = 0;

  /// How long it has held new packets back so far, as for a reconfiguration.
  virtual Time paused_time() const { return 0; }
  /// Null where nodes have none. Staging then does nothing, and no packet is held.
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

 protected:
  ~FrameSink() = default;
};

/// A fabric whose nodes choose their own channel in each slot. Calls come before or at the slot's launch.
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

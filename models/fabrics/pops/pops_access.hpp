#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/pair_table.hpp"
#include "lightloom/models/fabrics/pops/pops_network.hpp"

namespace lightloom::fabrics {

/// Medium access for the message service on POPS. A subclass decides which pairs use each slot, and the
/// device models check that decision for conflicts.
class PopsAccess : public core::Fabric, core::FrameSink {
 public:
  core::NodeId nodes() const override { return config.nodes(); }
  std::uint32_t payload_bytes() const override { return config.slot.payload_bytes; }
  bool carries_size_only_packets() const override { return true; }
  core::Time reply_delay(core::NodeId /*source*/, core::NodeId /*destination*/) const override {
    return slot_length + overhang_;
  }
  std::vector<core::ResourceUse> usage() const override;
  bool has_direct_path(core::NodeId source, core::NodeId destination) const override {
    return network_.connects(source, destination);
  }

 protected:
  /// A node's queue for one destination.
  struct Queue {
    core::Fifo<core::PacketPtr> packets;
    core::Time first_since = 0;
  };

  PopsAccess(const char* name, core::Context& shared, const PopsConfig& hardware, core::Time slot);

  /// Queues the packet, and returns true if its pair's queue was empty.
  bool enqueue(core::PacketPtr packet);
  /// Sends a pair's oldest packet in the slot that starts now, and returns true if the pair has more.
  bool launch(std::uint64_t pair);

  std::uint64_t pair_of(core::NodeId source, core::NodeId destination) const {
    return std::uint64_t{source} * config.nodes() + destination;
  }
  std::uint64_t pair_of(const core::Packet& packet) const {
    return pair_of(packet.source, packet.destination);
  }
  core::NodeId source_of(std::uint64_t pair) const { return static_cast<core::NodeId>(pair / nodes()); }
  core::NodeId destination_of(std::uint64_t pair) const { return static_cast<core::NodeId>(pair % nodes()); }
  /// The first slot that starts now or later.
  std::uint64_t next_slot() const { return (context.now() + slot_length - 1) / slot_length; }

  core::Context& context;
  const PopsConfig config;
  const core::Time slot_length;

 private:
  void frame_arrived(core::NodeId node, core::PacketPtr frame) override;
  void frame_lost(const core::PacketPtr& frame, std::uint64_t /*slot*/, std::uint32_t event) override {
    context.failures.lose(sink(), frame, event, context.now());
  }

  core::Time overhang_ = config.slot_timing().overhang();
  PopsNetwork network_;
  core::PairTable<Queue> queues_;
};

}  // namespace lightloom::fabrics

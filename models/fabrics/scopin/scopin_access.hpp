#pragma once

#include <algorithm>
#include <vector>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/fabrics/scopin/scopin_network.hpp"

namespace lightloom::fabrics {

/// Medium access for the message service on SCOPIN. Each node has one queue, and a subclass decides when to
/// send the packet at its head.
class ScopinAccess : public core::Fabric, protected ScopinNetwork::Observer {
 public:
  struct Counts {
    std::uint64_t bursts = 0;
    std::uint64_t collisions = 0;      ///< Bursts that collided with another on their wavelength.
    std::uint64_t busy_receivers = 0;  ///< Bursts whose receiver was on another wavelength.
    core::Time longest_wait = 0;       ///< The longest time that a packet spent at the head of its queue.
    core::NodeId longest_waiter = 0;
  };

  core::NodeId nodes() const override { return network.config().nodes(); }
  std::uint32_t payload_bytes() const override { return network.config().payload_bytes; }
  void inject(core::PacketPtr packet) override;
  bool carries_size_only_packets() const override { return true; }
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override {
    return network.flight(source, destination);
  }
  std::vector<core::ResourceUse> usage() const override { return network.usage(); }

  /// The initial tuning of the lasers delays traffic once, regardless of the load.
  core::Time paused_time() const override {
    return std::min(context.wheel.last_call(), core::from_ns(network.config().grid.laser_tuning_ns));
  }
  const Counts& counts() const { return counts_; }

 protected:
  ScopinAccess(const char* name, core::Context& shared, const ScopinConfig& hardware);

  /// Called when the node's laser is tuned for the packet at the head of its queue.
  virtual void contend(std::uint64_t node) = 0;

  const core::PacketPtr& first_packet(std::uint64_t node) const { return queues_[node].packets.front(); }
  /// The time at which `first_packet` reached the head of the queue.
  core::Time first_since(std::uint64_t node) const { return queues_[node].first_since; }
  /// Sends the packet at the head of the node's queue, and returns the burst ID.
  std::uint32_t launch(std::uint64_t node);
  /// Removes the packet at the head of the queue, and starts on the next.
  void retire(std::uint64_t node);
  /// As `retire`, and also reports the packet to the message service as lost.
  void give_up(std::uint64_t node, const std::string& reason);
  void count(ScopinNetwork::Obstacle obstacle) {
    ++(obstacle == ScopinNetwork::Obstacle::collision ? counts_.collisions : counts_.busy_receivers);
  }

  core::Context& context;
  ScopinNetwork network;

 private:
  struct Queue {
    core::Fifo<core::PacketPtr> packets;
    core::Time first_since = 0;
  };

  void prepare(std::uint64_t node);
  void received_at(core::NodeId node, core::PacketPtr packet) override;
  void received(core::PacketPtr packet) override;
  void destroyed(const core::PacketPtr& packet, core::Failures::EventIndex event) override {
    context.failures.lose(sink(), packet, event, context.now());
  }

  std::vector<Queue> queues_;
  Counts counts_;
};

}  // namespace lightloom::fabrics

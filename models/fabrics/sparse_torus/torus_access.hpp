#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/linked_queue.hpp"
#include "lightloom/models/core/pair_table.hpp"
#include "lightloom/models/fabrics/sparse_torus/torus_network.hpp"
#include "lightloom/models/planning/torus/torus_cyclic_schedule.hpp"

namespace lightloom::fabrics {

/// Medium access for the message service on a sparse torus. Each node has one queue per destination, and
/// serves it whenever the cyclic schedule has a route there. Packets from a node to itself are looped back in
/// the NIC, one per slot, without using a laser.
class TorusAccess final : public core::Fabric, core::FrameSink {
 public:
  /// Throws BadInput if the cycle has no route to some processor.
  TorusAccess(const char* name, core::Context& context, const TorusConfig& config,
              const planning::TorusCyclicSchedule& cycle);

  core::NodeId nodes() const override { return shape_.processors(); }
  std::uint32_t payload_bytes() const override { return network_.payload_bytes(); }
  void inject(core::PacketPtr packet) override;
  bool carries_size_only_packets() const override { return true; }
  /// The delay of the links of the return route.
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override;
  core::Time longest_idle_latency() const override;
  core::Clocking clocking() const override {
    return {timing_.length(), std::uint64_t{period_} * slots_per_state_};
  }
  std::vector<core::ResourceUse> usage() const override;
  bool has_direct_path(core::NodeId source, core::NodeId destination) const override;

 private:
  struct Departure {
    std::uint32_t slot;  ///< Counted from the start of the period.
    std::uint32_t channel;
    std::uint32_t links;
  };
  /// A queue is the object of its own events, because the timing wheel prefetches that.
  struct Queue {
    void serve() { access->serve(*this); }

    TorusAccess* access = nullptr;
    std::uint64_t pair = 0;
    core::PacketPtr first;  ///< Most queues hold one packet, which then needs no other storage.
    core::Time first_since = 0;
    core::NodeId offset = 0;
    core::LinkedQueue others;
  };
  struct Waiting {
    core::PacketPtr packet;
    std::uint32_t next = 0;
  };

  void schedule_departure(Queue& queue, std::uint64_t first_slot);
  std::uint64_t state_in(std::uint64_t slot) const {
    return slots_per_state_ == 1 ? slot : slot / slots_per_state_;
  }
  void serve(Queue& queue);
  core::PacketPtr take_first(Queue& queue);
  void loop_back();
  void frame_arrived(core::NodeId node, core::PacketPtr frame) override;
  void prefetch(const core::Packet& frame) override { sink().prefetch(frame); }
  void frame_lost(const core::PacketPtr& frame, std::uint64_t /*slot*/, std::uint32_t event) override {
    context_.failures.lose(sink(), frame, event, context_.now());
  }

  core::Context& context_;
  planning::TorusShape shape_;
  core::SlotTiming timing_;
  std::uint32_t period_;
  std::uint32_t slots_per_state_;  ///< Departures and the period count the states of the routers.
  std::vector<std::vector<Departure>> departures_;  ///< Indexed by the offset from source to destination.
  /// The dimension of each link of each route, by offset. It is kept only if parts can fail.
  std::vector<std::vector<std::vector<std::uint8_t>>> steps_;
  TorusNetwork network_;
  core::PairTable<Queue> queues_;  ///< Only pairs with waiting packets have a queue.
  core::Pool<Waiting> waiting_;
  std::uint64_t first_unserved_slot_ = 0;
  core::Fifo<core::PacketPtr> loop_back_queue_;
  std::vector<core::Time> loops_busy_;
};

}  // namespace lightloom::fabrics

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/occupancy.hpp"
#include "lightloom/models/core/pair_table.hpp"
#include "lightloom/models/node/message.hpp"

namespace lightloom::node {

/// The message engines of all of a fabric's nodes: segmentation, order for each pair, CRC check and retry,
/// back-pressure, and a barrier. docs/messages.md is the datasheet.
class MessageService final : core::PacketSink {
 public:
  struct Config {
    std::uint32_t queue_messages = 256;  ///< Unacknowledged messages a sender.
    std::uint32_t window_packets = 32;   ///< Segments of one pair that are in flight or wait at the receiver.
    std::uint32_t retries = 16;          ///< Of one segment.
  };

  /// What held one sender back. Barriers are left out.
  struct SenderLoad {
    core::Occupancy unacknowledged;  ///< Messages.
    core::Occupancy full_windows;    ///< Destinations with data to send, and no room in their window.
    core::Occupancy full_queue;
    std::uint64_t packets = 0;
    std::uint64_t queued_packets = 0;  ///< Those that waited behind others in the fabric.
    // These are summed over its packets, in picoseconds.
    double round_trips = 0;  ///< From injection to acknowledgement.
    double queueing = 0;     ///< The part of that behind other packets in the fabric.
    double waiting_to_be_received = 0;
  };

  MessageService(core::Context& context, core::Fabric& fabric, const Config& config);

  const Config& config() const { return config_; }
  core::Fabric& fabric() const { return fabric_; }
  core::NodeId nodes() const { return static_cast<core::NodeId>(ends_.size()); }

  void attach(core::NodeId node, MessageClient& client) { ends_[node].client = &client; }

  bool can_send(core::NodeId node) const {
    return load_of(node).unacknowledged.count() < config_.queue_messages;
  }
  bool all_acknowledged(core::NodeId node) const { return load_of(node).unacknowledged.count() == 0; }
  /// False, with nothing done, if the sender's queue is full.
  bool send(const Message& message);
  /// Lets the message that was announced from `source` flow.
  void accept(core::NodeId destination, core::NodeId source, std::uint64_t receiver_note = 0);

  /// The node's client is told when every node has entered.
  void enter_barrier(core::NodeId node, std::uint8_t vote = 0);
  /// The bitwise or of every node's vote at the barrier that `node` last passed.
  std::uint8_t votes(core::NodeId node) const { return ends_[node].votes; }

  /// Up to `most` lines on messages that wait for a receiver, for a stall report.
  std::vector<std::string> unaccepted(std::size_t most) const;
  /// Likewise, and on nodes that wait for a message or in a barrier.
  std::vector<std::string> unfinished_work(std::size_t most) const;
  /// Tells `unfinished_work` the source for which `node` has a receive posted, if any.
  void note_awaited_source(core::NodeId node, std::optional<core::NodeId> source) {
    ends_[node].awaited_source = source;
  }

  const SenderLoad& load_of(core::NodeId node) const { return ends_[node].load; }
  /// The time so far for which a packet or an acknowledgement was on its way.
  core::Time network_time() const { return under_way_.occupied_time(context_.wheel.last_call()); }

 private:
  struct Transfer {
    Message message;
    core::Time arrival = 0;
    core::Delays delays;
    bool announced = false;
    bool accepted = false;
    bool dropped = false;
  };
  struct Segment {
    core::PacketPtr sent;  ///< Kept for a retry.
    core::PacketPtr received;
    std::uint32_t transfer = 0;
    std::uint32_t offset = 0;
    std::uint32_t retries = 0;
    bool given_up = false;
    core::Time arrival = 0;
  };
  /// The state of one ordered pair, which exists only while it has traffic. Barriers have flows of their own.
  struct Flow {
    core::NodeId source = 0;
    core::NodeId destination = 0;
    bool control = false;
    bool draining = false;
    bool window_is_full = false;
    core::Fifo<std::uint32_t> unsent;
    std::uint32_t unsent_offset = 0;
    std::uint32_t credits = 0;
    core::Fifo<Segment> window;
    std::uint32_t first_sequence = 0;
    core::Time complete_since = 0;  ///< When the last of the packets before the window arrived.
  };
  /// The signals that have come for one round of the barrier. No node gets more than one barrier ahead.
  struct Signals {
    std::uint16_t count = 0;
    std::uint16_t votes = 0;  ///< A byte each, the oldest lowest.
  };
  struct End {
    MessageClient* client = nullptr;
    SenderLoad load;
    std::optional<core::NodeId> awaited_source;
    bool in_barrier = false;
    std::uint8_t votes = 0;
    std::uint32_t barrier_round = 0;
    std::vector<Signals> barrier_signals;
  };

  void arrived_at(core::NodeId node, core::PacketPtr packet) override;
  void arrived(core::PacketPtr packet) override;
  void lost(core::PacketPtr packet, const std::string& reason) override;

  void show(core::MessageEvent::Step step, const Message& message, core::Time arrival = 0) const {
    if (!context_.probes.empty()) tell_probes(step, message, arrival);
  }
  void tell_probes(core::MessageEvent::Step step, const Message& message, core::Time arrival) const;

  void enqueue(const Message& message, bool control);
  std::uint32_t open_flow(core::NodeId source, core::NodeId destination, bool control);
  Segment& segment_of(std::uint64_t handle);
  bool is_on_its_way(const core::Packet& packet);
  void pump(std::uint32_t flow_index);
  void drain(std::uint32_t flow_index);
  void count_round_trip(SenderLoad& load, const Segment& segment, core::Time acknowledged) const;
  void finish(const Transfer& transfer, core::Time in_order_arrival);
  void take_barrier_signal(core::NodeId node, const core::Packet& signal);
  void retransmit(std::uint64_t handle);
  void acknowledge(std::uint64_t flow_and_last);

  void signal_barrier_round(core::NodeId node);
  void advance_barrier(core::NodeId node);

  core::Context& context_;
  core::Fabric& fabric_;
  Config config_;
  std::uint32_t segment_bytes_;
  std::vector<End> ends_;
  core::Pool<Transfer> transfers_;
  core::PairTable<Flow> flows_;
  core::Occupancy under_way_;
  std::uint64_t packets_made_ = 0;
};

}  // namespace lightloom::node

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/fifo.hpp"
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

  MessageService(core::Context& context, core::Fabric& fabric, const Config& config);

  const Config& config() const { return config_; }
  core::Fabric& fabric() const { return fabric_; }
  core::NodeId nodes() const { return static_cast<core::NodeId>(ends_.size()); }

  void attach(core::NodeId node, MessageClient& client) { ends_[node].client = &client; }

  bool can_send(core::NodeId node) const { return ends_[node].unacknowledged < config_.queue_messages; }
  bool all_acknowledged(core::NodeId node) const { return ends_[node].unacknowledged == 0; }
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
  };
  /// The state of one ordered pair, which exists only while it has traffic. Barriers have flows of their own.
  struct Flow {
    core::NodeId source = 0;
    core::NodeId destination = 0;
    bool control = false;
    bool draining = false;
    core::Fifo<std::uint32_t> unsent;
    std::uint32_t unsent_offset = 0;
    std::uint32_t credits = 0;
    core::Fifo<Segment> window;
    std::uint32_t first_sequence = 0;
  };
  /// The signals that have come for one round of the barrier. No node gets more than one barrier ahead.
  struct Signals {
    std::uint16_t count = 0;
    std::uint16_t votes = 0;  ///< A byte each, the oldest lowest.
  };
  struct End {
    MessageClient* client = nullptr;
    std::uint32_t unacknowledged = 0;
    bool in_barrier = false;
    std::uint8_t votes = 0;
    std::uint32_t barrier_round = 0;
    std::vector<Signals> barrier_signals;
  };

  void arrived(core::PacketPtr packet) override;
  void lost(core::PacketPtr packet, const std::string& reason) override;

  void show(core::MessageEvent::Step step, const Message& message, core::Time arrival = 0) const {
    if (!context_.probes.empty()) tell_probes(step, message, arrival);
  }
  void tell_probes(core::MessageEvent::Step step, const Message& message, core::Time arrival) const;

  void enqueue(const Message& message, bool control);
  std::uint32_t open_flow(core::NodeId source, core::NodeId destination, bool control);
  Segment& segment_of(std::uint64_t handle);
  void pump(std::uint32_t flow_index);
  void drain(std::uint32_t flow_index);
  void finish(const Transfer& transfer, bool control);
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
  std::uint64_t packets_made_ = 0;
};

}  // namespace lightloom::node

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/linked_queue.hpp"
#include "lightloom/models/core/occupancy.hpp"
#include "lightloom/models/core/pair_table.hpp"
#include "lightloom/models/node/message.hpp"

namespace lightloom::node {

/// The transport layer for all nodes of a fabric: segmentation, in-order delivery per pair, CRC check and
/// retry, back-pressure, and a barrier. See docs/reference/messages.md.
class MessageService final : core::PacketSink {
 public:
  struct Config {
    std::uint32_t queue_messages = 256;  ///< Maximum unacknowledged messages per sender.
    std::uint32_t window_packets = 32;   ///< Maximum segments per pair in flight or waiting at the receiver.
    std::uint32_t retries = 16;          ///< Maximum retries per segment.
    std::uint8_t number = 0;             ///< Identifies the service to probes, if a fabric has several.
    /// A message with no path, or out of retries, is dropped without a fault.
    bool drops_unreachable = false;
  };

  /// Statistics on what limited one sender. Barrier traffic is excluded.
  struct SenderLoad {
    core::Occupancy unacknowledged;  ///< Counts messages.
    core::Occupancy full_windows;    ///< Destinations that have unsent data and a full window.
    core::Occupancy full_queue;
    std::uint64_t packets = 0;
    std::uint64_t queued_packets = 0;  ///< Packets that waited behind others in the fabric.
    // The following are sums over the sender's packets, in picoseconds.
    double round_trips = 0;  ///< From injection to acknowledgement.
    double queueing = 0;     ///< The part of `round_trips` spent queueing in the fabric.
    double waiting_to_be_received = 0;
  };

  struct ErrorCounts {
    std::uint32_t retransmissions = 0;  ///< Packets that the node sent again.
    std::uint32_t crc_errors = 0;       ///< Packets that reached the node corrupted.
  };

  MessageService(core::Context& context, core::Fabric& fabric, const Config& config);

  const Config& config() const { return config_; }
  core::Fabric& fabric() const { return fabric_; }
  core::NodeId nodes() const { return static_cast<core::NodeId>(endpoints_.size()); }

  void attach(core::NodeId node, MessageClient& client) { endpoints_[node].client = &client; }

  bool can_send(core::NodeId node) const {
    return load_of(node).unacknowledged.count() < config_.queue_messages;
  }
  bool all_acknowledged(core::NodeId node) const { return load_of(node).unacknowledged.count() == 0; }
  /// Returns false, and does nothing, if the sender's queue is full.
  bool send(const Message& message);
  /// Sends as many of one node's messages as its queue takes, and returns how many. Their packets are
  /// interleaved, as a NIC serves its active queues in turn, where `send` would inject each one's whole
  /// window.
  std::size_t send_interleaved(std::span<const Message> batch);
  /// Accepts the message that was announced from `source`, so that its data can be stored.
  void accept(core::NodeId destination, core::NodeId source, std::uint64_t receiver_note = 0,
              std::uint8_t stream = 0);

  /// Calls the client's `barrier_passed` once every node has entered.
  void enter_barrier(core::NodeId node, std::uint8_t vote = 0);
  /// The bitwise OR of all nodes' votes in the latest barrier that `node` passed.
  std::uint8_t votes(core::NodeId node) const { return endpoints_[node].votes; }

  /// For a stall report: describes the messages that wait to be accepted, one per line.
  std::vector<std::string> unaccepted(std::size_t max_lines) const;
  /// As `unaccepted`, and also describes the nodes that wait for a message or in a barrier.
  std::vector<std::string> unfinished_work(std::size_t max_lines) const;
  /// Records, for `unfinished_work`, the source for which `node` has posted a receive, if any.
  void note_awaited_source(core::NodeId node, std::optional<core::NodeId> source) {
    endpoints_[node].awaited_source = source;
  }

  const SenderLoad& load_of(core::NodeId node) const { return endpoints_[node].load; }
  const ErrorCounts& errors_of(core::NodeId node) const { return endpoints_[node].errors; }
  /// The total time for which at least one packet or acknowledgement has been in flight.
  core::Time network_time() const { return in_flight_.occupied_time(context_.wheel.last_call()); }

 private:
  struct Transfer {
    Message message;
    core::Time arrival = 0;
    core::Delays delays;
    std::uint32_t unsettled_packets = 0;  ///< Counted only for a message that wants confirmation.
    std::uint32_t next = 0;
    bool announced = false;
    bool accepted = false;
    bool dropped = false;
  };
  struct Segment {
    core::PacketPtr sent;  ///< Kept for retransmission.
    core::PacketPtr received;
    std::uint64_t handle = 0;
    std::uint32_t next = 0;
    std::uint32_t flow = 0;
    std::uint32_t transfer = 0;
    std::uint32_t offset = 0;
    std::uint32_t retries = 0;
    bool abandoned = false;
    core::Time arrival = 0;
  };
  /// The state of one ordered pair of nodes, which exists only while the pair has traffic. Barrier messages
  /// use separate control flows.
  struct Flow {
    std::uint64_t pair = 0;
    core::NodeId source = 0;
    core::NodeId destination = 0;
    bool control = false;
    std::uint8_t stream = 0;
    bool draining = false;
    bool window_is_full = false;
    core::LinkedQueue unsent;  ///< Of transfers.
    std::uint32_t unsent_offset = 0;
    std::uint32_t credits = 0;
    core::LinkedQueue window;       ///< Of segments.
    core::Time complete_since = 0;  ///< The latest arrival among the packets that have left the window.
  };
  /// The signals received for one round of the barrier. No node can be more than one barrier ahead.
  struct Signals {
    std::uint16_t count = 0;
    std::uint16_t votes = 0;  ///< One byte per signal, with the oldest in the low byte.
  };
  struct Endpoint {
    MessageClient* client = nullptr;
    SenderLoad load;
    ErrorCounts errors;
    std::optional<core::NodeId> awaited_source;
    bool in_barrier = false;
    std::uint8_t votes = 0;
    std::uint32_t barrier_round = 0;
    std::vector<Signals> barrier_signals;
  };

  void arrived_at(core::NodeId node, core::PacketPtr packet) override;
  void arrived(core::PacketPtr packet) override;
  void lost(core::PacketPtr packet, const std::string& reason) override;
  void no_path(core::PacketPtr packet, const std::string& reason) override;
  void prefetch(const core::Packet& packet) override;
  bool may_drop(const core::Packet& packet);
  void retry_or_abandon(const core::Packet& packet, core::Time wait, const std::string& reason);
  void abandon(const core::Packet& packet, const std::string& reason);

  void trace(core::MessageEvent::Step step, const Message& message, core::Time arrival = 0) const {
    if (!context_.probes.empty()) notify_probes(step, message, arrival);
  }
  [[gnu::noinline]] void notify_probes(core::MessageEvent::Step step, const Message& message,
                                       core::Time arrival) const;

  bool admit(const Message& message);
  /// Returns the message's flow.
  std::uint32_t enqueue(const Message& message, bool control);
  std::uint32_t open_flow(const Message& message, bool control);
  Segment& segment_of(std::uint64_t handle) { return segments_[static_cast<std::uint32_t>(handle)]; }
  bool is_in_flight(const core::Packet& packet);
  [[gnu::cold]] void refuse_duplicate(core::NodeId node, const core::Packet& packet);
  [[gnu::cold]] void refuse_misdelivered(core::NodeId node, core::PacketPtr packet);
  [[gnu::cold]] void refuse_corrupted(core::NodeId node, core::PacketPtr packet);
  /// Returns true if the flow could send more than `max_segments`.
  bool send_segments(std::uint32_t flow_index, std::uint32_t max_segments = ~std::uint32_t{0});
  void drain(std::uint32_t flow_index);
  void count_round_trip(SenderLoad& load, const Segment& segment, core::Time acknowledged) const;
  void finish(const Transfer& transfer, core::Time in_order_arrival);
  [[gnu::noinline]] void take_barrier_signal(core::NodeId node, const core::Packet& signal);
  void settle_packet(Transfer& transfer);
  void confirm(std::uint64_t confirmation);
  void retransmit(std::uint64_t handle);
  void acknowledge(std::uint64_t flow_and_last);

  void signal_barrier_round(core::NodeId node);
  void advance_barrier(core::NodeId node);

  core::Context& context_;
  core::Fabric& fabric_;
  Config config_;
  std::uint32_t segment_bytes_;
  bool omits_payloads_;
  std::vector<Endpoint> endpoints_;
  core::Pool<Transfer> transfers_;
  core::Pool<Transfer> confirmations_;  ///< On their way back to the senders.
  core::Pool<Segment> segments_;
  core::PairTable<Flow> flows_;
  /// The flow of the latest announcement. Most clients accept at once, and this saves looking it up.
  std::optional<std::uint32_t> last_announced_;
  core::Occupancy in_flight_;
};

}  // namespace lightloom::node

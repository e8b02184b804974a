#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/traffic/saturation.hpp"
#include "lightloom/platforms/workloads/traffic/traffic_pattern.hpp"

namespace lightloom::workloads {

struct Injection {
  std::vector<core::NodeId> senders;
  std::uint32_t message_bytes = 32;
  double line_rate_gbps = 1;
  double load = 0.1;
  std::optional<double> burst_messages;  ///< The mean length of a burst; empty for Bernoulli injection.
  bool self_traffic = true;              ///< Whether a node may address itself.

  /// A message's serialisation time at the raw line rate, in picoseconds.
  double message_time() const { return message_bytes * 8e3 / line_rate_gbps; }
  /// Converts the bytes sent in `span` to the unit of `load`.
  double load_of(std::uint64_t bytes, core::Time span) const;
  /// The senders, excluding those whose only destination is themselves when self traffic is off.
  std::vector<core::NodeId> senders_under(DestinationRule rule) const;
};

/// The traffic generators and sinks of all nodes. Sources are open-loop: a message that the message service
/// cannot yet accept queues here, and its latency counts from its creation.
class TrafficSources : public scenario::DirectWorkload, node::MessageClient {
 public:
  void start(core::Context& context, node::MessageService& messages) final;
  std::string finish(scenario::Result& result) final;

 protected:
  explicit TrafficSources(Injection how) : injection(std::move(how)) {}

  virtual void begin() = 0;
  /// Also called for a message that is dropped.
  virtual void message_arrived(bool measured) = 0;
  virtual void add_figures(scenario::Result& result) = 0;

  /// Starts every sender with a quota of messages to create. Returns the number of senders.
  std::size_t generate(const DestinationRule& rule, std::uint64_t quota);
  bool is_generating() const { return generating_; }
  void stop_generating() { generating_ = false; }

  core::Context& context() const { return *context_; }
  const node::MessageService& service() const { return *messages_; }
  std::uint64_t in_flight() const { return created - arrived; }
  const Backlog& backlog() const { return backlog_; }
  TrafficSnapshot snapshot() const;
  TrafficScales scales() const;
  /// The maximum latency of the messages delivered so far.
  core::Time longest_latency() const { return longest_latency_; }
  /// Whether the sources are all that is left on the timing wheel.
  bool fabric_has_stopped() const { return context_->wheel.pending() == scheduled_sources_; }
  void fail_as_stalled(scenario::Result& result) const;
  /// Sets every field of `load` except `requested`, from the counts between two snapshots.
  void add_loads(const TrafficSnapshot& start, const TrafficSnapshot& end, scenario::Result& result) const;

  const Injection injection;
  bool measuring = false;  ///< Messages created now count in the latency.
  std::uint64_t created = 0;
  std::uint64_t arrived = 0;  ///< Includes the messages that were dropped.
  std::uint64_t arrived_bytes = 0;

 private:
  struct Waiting {
    core::Time created;
    core::NodeId destination;
    bool measured;
  };
  struct Source {
    core::Random random;
    std::uint64_t quota = 0;
    core::Fifo<Waiting> waiting;
  };

  /// The parameters of the time between a source's messages.
  struct Gaps {
    Gaps() = default;
    explicit Gaps(const Injection& injection);

    double trial = 1;
    double busy = 0;
    core::Geometric idle_trials;
  };

  core::Time gap(core::Random& random, bool first) const;
  void create(std::uint64_t node);
  void hand_over(core::NodeId node, const Waiting& message);

  void fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) override;
  void room_freed(core::NodeId node) override;
  void announced(const node::Message& message) override {
    messages_->accept(message.destination, message.source);
  }
  void store(const node::Message& message, std::uint32_t offset, std::span<const std::byte> from) override;
  void store_packet(const node::Message& message, std::uint32_t offset,
                    const core::PacketPtr& packet) override;
  void delivered(const node::Message& message, core::Time arrival) override;
  void abandoned(const node::Message& message) override;

  core::Context* context_ = nullptr;
  node::MessageService* messages_ = nullptr;
  const DestinationRule* rule_ = nullptr;
  Gaps gaps_;
  std::vector<Source> sources_;
  std::size_t scheduled_sources_ = 0;
  std::uint64_t handed_over_ = 0;
  Backlog backlog_;
  std::uint64_t self_bytes_ = 0;
  core::Time longest_latency_ = 0;
  core::Time longest_reply_ = 0;
  std::uint64_t packets_ = 0;
  core::LatencyStatistics::Parts packet_delays_;  ///< Summed over all delivered packets.
  std::string wrong_;
  bool generating_ = false;
};

}  // namespace lightloom::workloads

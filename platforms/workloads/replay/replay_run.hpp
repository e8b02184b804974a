#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/platforms/workloads/replay/replay_driver.hpp"

namespace lightloom::workloads {

/// Issues each replayed row to the message service, as a node's processor and NIC would have.
class ReplayRun final : public ReplayDriver {
 public:
  ReplayRun(std::string format, ReplayScheduler rows)
      : ReplayDriver(std::move(rows)), format_(std::move(format)) {}

  std::string algorithm() const override { return format_; }
  std::optional<double> progress(const core::Context& /*shared*/, core::NodeId /*nodes*/) const override {
    return scenario::share_of(scheduler().rows_ended(0), row_count_);
  }
  void start(core::Context& shared, node::MessageService& service) override;
  std::string finish(scenario::Result& result) override;

 private:
  struct Node {
    core::Fifo<std::uint64_t> unsent;    ///< Messages waiting for space in the service's queue.
    core::Fifo<std::uint64_t> barriers;  ///< The first may have been entered.
    bool in_barrier = false;
    std::uint64_t remaining = 0;  ///< Independent messages not yet queued.
    /// Packets that stay in the node's buffer until its barrier ends, keyed by inbox position and offset.
    std::map<std::pair<std::uint64_t, std::uint32_t>, core::PacketPtr> parked;

    bool is_idle_sender() const { return remaining > 0 && unsent.empty(); }
  };
  /// Matches `receive` rows with held messages for one pair of nodes. Only one of the two waits at a time.
  struct Gate {
    std::uint64_t receives = 0;
    std::optional<std::uint64_t> held;
  };

  /// While every sender has a backlog, rows that are due would only join it, so they are left unread.
  bool backed_up() const override { return may_lag_ && idle_senders_ == 0; }
  void begin(std::uint64_t number) override;
  void queue(std::uint64_t number);
  void send_queued(core::NodeId node);
  void stage(const ReplayRow& row);
  void enter_barrier(std::uint64_t node);
  void try_gate(core::NodeId source, core::NodeId destination);
  void accept(std::uint64_t number);
  std::string stall_report() const;

  void fetch(const node::Message& message, std::uint32_t offset, std::span<std::byte> into) override;
  void fetch_packet(const node::Message& message, std::uint32_t offset, core::Packet& packet) override;
  void room_freed(core::NodeId node) override;
  void announced(const node::Message& message) override;
  void store(const node::Message& message, std::uint32_t offset, std::span<const std::byte> from) override;
  void store_packet(const node::Message& message, std::uint32_t offset,
                    const core::PacketPtr& packet) override;
  void delivered(const node::Message& message, core::Time arrival) override;
  void abandoned(const node::Message& message) override;
  void barrier_passed(core::NodeId node) override;

  std::string format_;
  std::vector<Node> nodes_;
  std::map<std::pair<core::NodeId, core::NodeId>, Gate> gates_;
  std::map<std::uint64_t, std::uint64_t> inbox_places_;  ///< The inbox position of each arriving post.
  std::uint64_t posts_accepted_ = 0;
  bool may_lag_ = false;
  std::int64_t idle_senders_ = 0;  ///< The number of nodes for which is_idle_sender() is true.

  std::uint64_t row_count_ = 0;
  std::uint64_t created_ = 0;
  std::uint64_t with_recorded_time_ = 0;
  std::uint64_t as_recorded_ = 0;
  std::string wrong_;
};

}  // namespace lightloom::workloads

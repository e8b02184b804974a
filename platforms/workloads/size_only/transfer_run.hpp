#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/occupancy.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/platforms/workloads/replay/replay_driver.hpp"
#include "lightloom/platforms/workloads/size_only/coarsening.hpp"
#include "lightloom/platforms/workloads/size_only/size_only_keys.hpp"

namespace lightloom::workloads {

/// Carries out rows of size-only transfers and of computation, with no processors.
class TransferRun : public ReplayDriver {
 public:
  std::string finish(scenario::Result& result) override;
  bool has_payloads() const final { return false; }
  std::uint32_t coarsening() const final { return factor_; }
  core::Time run_time(const core::Context& shared) const final;
  std::optional<double> progress(const core::Context& /*shared*/, core::NodeId /*nodes*/) const final {
    return scenario::share_of(stored_packets_, expected_packets_);
  }

 protected:
  explicit TransferRun(const std::string& name) : ReplayDriver(ReplayScheduler(name)) {}

  /// Call this after `attach`, once the scheduler has its streams.
  void start_rows(const EndpointCosts& costs, const PacketScale& scale, std::uint32_t factor);
  /// Announces transfers to come, for `progress`. Call this after `start_rows`.
  void expect_transfers(std::uint64_t bytes, std::uint64_t count);
  /// The time for which a node has computed, on its host or its accelerator.
  core::Time compute_time(core::NodeId node) const { return nodes_[node].computing.occupied_time(now()); }

 private:
  /// A transfer from its start until it has both ended and been delivered, which coarsening puts in either
  /// order.
  struct Flight {
    std::uint64_t row = 0;
    node::Message message;
    std::uint64_t bytes = 0;
    core::Time start = 0;
    bool reduces = false;
    bool has_arrived = false;
    ArrivalEstimate estimate;
    core::Time inherited_lag = 0;  ///< Its sender's, when it began.
  };
  /// A unit that does one thing at a time.
  struct Unit {
    core::Time free_at = 0;

    core::Time finish(core::Time ready, double duration);
  };
  struct Node {
    core::Fifo<node::Message> unsent;
    Unit sender, reducer, accelerator, host;
    core::Occupancy computing;
    core::Time last_compute_event = 0;
    core::Time lag = 0;  ///< The most that coarsening has delayed any chain of messages that ends here.
  };
  struct PendingEnd {
    std::uint64_t row;
    core::Time time;
  };

  void begin(std::uint64_t number) final;
  bool is_over() const final { return scheduler().done() && flights_in_use_ == 0; }
  void begin_compute(std::uint64_t number);
  void begin_transfer(std::uint64_t number);
  void queue(std::uint64_t flight);
  void send_queued(std::uint64_t node);
  void arrive(Flight& flight, core::Time time);
  void end_at(std::uint64_t number, core::Time time);
  void end_pending(std::uint64_t index);
  void release(std::uint64_t flight);

  void fetch(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<std::byte> /*into*/) final {}
  void store(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<const std::byte> /*from*/) final {}
  void room_freed(core::NodeId node) final { send_queued(node); }
  void announced(const node::Message& message) final;
  void store_packet(const node::Message& message, std::uint32_t offset, const core::PacketPtr& packet) final;
  void delivered(const node::Message& message, core::Time arrival) final;
  void abandoned(const node::Message& message) final;

  EndpointCosts costs_;
  std::optional<PacketScale> scale_;
  std::uint32_t factor_ = 1;
  std::vector<Node> nodes_;
  core::Pool<Flight> flights_;
  std::uint64_t flights_in_use_ = 0;
  core::Pool<PendingEnd> pending_ends_;
  std::uint64_t created_ = 0;
  std::uint64_t expected_packets_ = 0;
  std::uint64_t stored_packets_ = 0;

  // These are used only in a coarsened run.
  core::Time least_arbitration_ = core::never;
  core::Time finish_ = 0;
  double full_packets_ = 0;
  double scaled_packets_ = 0;  ///< The simulated packets times the factor, which rounding makes too many.
};

}  // namespace lightloom::workloads

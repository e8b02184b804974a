#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <ostream>
#include <unordered_map>
#include <vector>

#include "lightloom/platforms/report/run_writer.hpp"
#include "lightloom/platforms/report/traces/pair_queues.hpp"
#include "lightloom/platforms/workloads/replay/replay_row.hpp"

namespace lightloom::report {

/// Records the nodes' operations on the fabric, in the format that `workload.kind=replay` reads. A row is
/// buffered until its message and those of all earlier rows are delivered.
class Recorder final : public RunWriter {
 public:
  /// `slot_work` is the time from the start of a fixed schedule's slot until its lasers turn on.
  Recorder(std::ostream& out, core::NodeId nodes, core::Time slot_work);

  void task_switched(core::Time /*time*/, core::NodeId node, const char* /*task*/) override {
    last_to_compute_ = node;
  }
  void message_moved(const core::MessageEvent& event) override;
  void barrier_entered(core::Time time, core::NodeId node, bool settled) override;
  void barrier_left(core::Time time, core::NodeId node) override;
  void staged(core::Time time, core::NodeId node, std::uint64_t address, std::uint32_t bytes) override;
  void unstaged(core::Time time, core::NodeId node) override;
  void slot_clock_started(core::Time time) override { origin_ = time + slot_work_; }
  void frame_sent(core::Time launch, const core::Packet& frame) override;
  void frame_received(core::Time time, core::NodeId node, const core::Packet& frame) override;
  void finish(const scenario::Result& result) override;

 private:
  using Row = workloads::ReplayRow;

  /// What a node's next action may depend on.
  struct History {
    std::optional<std::uint64_t> last_action;
    /// The last message from each source since that action. A pair's messages arrive in order.
    std::map<core::NodeId, std::uint64_t> arrivals;
    bool left_barrier = false;
    std::uint64_t barrier = 0;
    core::Time latest = 0;  ///< The time of the latest of these events.
  };
  struct PendingRow {
    Row row;
    bool complete;
  };
  struct TimedRow {
    std::uint64_t row = 0;
    core::Time time = core::never;
  };

  std::uint64_t add(Row row, bool complete);
  std::uint64_t add_action(core::NodeId node, Row row, bool complete);
  void add_message(const core::MessageEvent& event);
  void record_arrival(std::uint64_t number, const Row& row);
  PendingRow& pending(std::uint64_t number) { return pending_[number - rows_written_]; }
  void write_complete_rows();
  void write(const Row& row);

  std::ostream& out_;
  core::Time slot_work_;
  /// Times are recorded relative to a fixed schedule's first launch, because a replay's slots start at 0.
  core::Time origin_ = 0;
  std::vector<History> histories_;
  PairQueues<std::uint64_t> in_flight_;
  /// Frames are pooled, so this map grows only to the peak number of frames in flight.
  std::unordered_map<const core::Packet*, TimedRow> launches_;
  TimedRow last_delivery_;
  std::optional<core::NodeId> last_to_compute_;
  std::deque<PendingRow> pending_;
  std::uint64_t rows_written_ = 0;
};

}  // namespace lightloom::report

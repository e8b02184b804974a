#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lightloom/platforms/report/run_writer.hpp"
#include "lightloom/platforms/report/traces/pair_queues.hpp"

namespace lightloom::report {

/// Writes tasks, barriers, slots and transfers in the Chrome trace event format, each as it ends.
class TimelineWriter final : public RunWriter {
 public:
  /// `slot_length` is 0 on a fabric without slots.
  TimelineWriter(std::ostream& out, std::string_view fabric, core::NodeId nodes, core::Time slot_length);

  void hopped(const core::Hop& hop) override;
  void task_switched(core::Time time, core::NodeId node, const char* task) override;
  void message_moved(const core::MessageEvent& event) override;
  void barrier_entered(core::Time time, core::NodeId node, bool settled) override;
  void barrier_left(core::Time time, core::NodeId node) override;
  void slot_clock_started(core::Time time) override { epoch_ = time; }
  void frame_sent(core::Time launch, const core::Packet& frame) override { launches_[&frame] = launch; }
  void frame_received(core::Time time, core::NodeId node, const core::Packet& frame) override;
  void finish(const scenario::Result& result) override;

 private:
  /// The fabric and each node are processes in the trace format, and these lanes are their threads.
  enum Lane : std::uint8_t { slots, tasks, barriers, lanes };

  struct OpenSlice {
    std::string name;
    core::Time start = 0;
  };
  struct Process {
    std::uint8_t named_lanes = 0;  ///< One bit per lane.
    bool named = false;
    std::optional<OpenSlice> task;
    std::optional<OpenSlice> barrier;
  };
  struct Transfer {
    core::Time start;
    core::NodeId source;
    core::NodeId destination;
    std::size_t bytes;
    std::uint32_t tag;
    std::string name;
  };

  core::NodeId fabric_index() const { return static_cast<core::NodeId>(processes_.size() - 1); }
  void name_process(core::NodeId index, std::string_view name, std::uint64_t order);
  std::uint64_t pid_of(core::NodeId index);
  void write_slice(core::NodeId index, Lane lane, const OpenSlice& slice, core::Time end,
                   std::string_view args = "");
  void close(core::NodeId node, Lane lane, std::optional<OpenSlice>& slice, core::Time end);
  void close_slot();
  void write_transfer(const Transfer& transfer, core::Time end, std::string_view outcome);
  void write_event(std::string_view fields);

  std::ostream& out_;
  core::Time slot_length_;
  core::Time epoch_ = 0;
  std::vector<Process> processes_;  ///< The nodes, and then the fabric.
  PairQueues<Transfer> in_flight_;
  /// Frames are pooled, so this map grows only to the peak number of frames in flight.
  std::unordered_map<const core::Packet*, core::Time> launches_;
  std::uint64_t slot_ = 0;
  std::uint64_t hops_in_slot_ = 0;
  std::uint64_t transfers_ = 0;
  std::string_view separator_ = "\n";
};

}  // namespace lightloom::report

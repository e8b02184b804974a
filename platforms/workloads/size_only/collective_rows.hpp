#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "lightloom/platforms/workloads/replay/replay_row.hpp"
#include "lightloom/platforms/workloads/size_only/transfer_plan.hpp"

namespace lightloom::workloads {

/// The number of messages of each length.
using MessageSizes = std::map<std::uint64_t, std::uint64_t>;

/// A plan whose transfers are divided into chunks. Each chunk goes through the whole plan on its own.
struct ChunkedPlan {
  /// Generates every row once, to find the figures below.
  ChunkedPlan(TransferPlan whole, std::uint32_t rank_count, std::uint32_t chunk_count);

  TransferPlan phases;
  std::uint32_t ranks;
  std::uint32_t chunks;
  MessageSizes sizes;
  MessageSizes step_sizes;  ///< The shortest message of each step.
  std::uint64_t reach = 0;
  std::uint64_t first_rows = 0;  ///< Up to the last row that waits for no other.
};

/// One run of a plan, as rows for the replay. `nodes` has each rank's node.
class CollectiveRows final : public ReplaySource {
 public:
  CollectiveRows(const ChunkedPlan& plan, std::vector<core::NodeId> nodes)
      : plan_(plan), nodes_(std::move(nodes)) {}

  void open(std::uint64_t /*seed*/) override {}
  std::optional<ReplayRow> next() override;
  core::Time earliest_unread() const override { return rows_ < plan_.first_rows ? 0 : core::never; }
  std::uint64_t reach() const override { return plan_.reach; }

 private:
  /// One rank's progress with one chunk.
  struct Progress {
    std::vector<std::uint64_t> awaited;       ///< The rows that its next step's sends must wait for.
    std::optional<std::uint64_t> first_send;  ///< In the current step.
  };
  struct Sent {
    std::uint64_t row;
    std::uint32_t from;
    std::uint32_t to;
  };

  Progress& progress_of(std::uint32_t rank) { return progress_[std::size_t{chunk_} * plan_.ranks + rank]; }
  /// Moves on to the next chunk, or after the last to the next step. Returns false after the last step.
  bool advance();

  const ChunkedPlan& plan_;
  std::vector<core::NodeId> nodes_;
  std::vector<Progress> progress_;
  std::size_t phase_ = 0;
  std::uint32_t next_step_ = 0;
  std::uint32_t chunk_ = 0;
  Transfers step_;
  std::size_t next_transfer_ = 0;
  std::vector<Sent> sent_;  ///< In the current step and chunk.
  std::uint64_t rows_ = 0;
};

}  // namespace lightloom::workloads

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/workloads/replay/replay_row.hpp"

namespace lightloom::workloads {

/// Decides when each row of a replay begins. It reads a row as late as possible, and discards it when it
/// ends.
class ReplayScheduler {
 public:
  ReplayScheduler(std::string file, std::unique_ptr<ReplaySource> source)
      : file_(std::move(file)), source_(std::move(source)) {}

  ReplaySource& source() { return *source_; }

  /// Begins the first row that is due, ordered by time and then by file position, and returns its number.
  std::optional<std::uint64_t> begin_next(core::Time now);
  void end(std::uint64_t row, core::Time now);
  /// When `begin_next` must next be called, unless a row ends first.
  core::Time next_time() const;
  bool done() const { return entries_.empty() && next_time() == core::never; }

  const ReplayRow& operator[](std::uint64_t row) const { return entries_.at(row).row; }
  /// The start time of a row that has begun.
  core::Time start_of(std::uint64_t row) const { return entries_.at(row).start; }
  /// The rows that have begun and not ended, in order.
  std::vector<std::uint64_t> in_progress() const;
  LIGHTLOOM_RENAMED_TO(in_progress) std::vector<std::uint64_t> under_way() const { return in_progress(); }
  const std::string& file() const { return file_; }

 private:
  /// An entry exists before its row is read if an earlier row waits for it.
  struct Entry {
    ReplayRow row;
    core::Time start = 0;
    std::size_t waits = 0;
    bool begun = false;
    std::vector<std::uint64_t> await_beginning;
    std::vector<std::uint64_t> await_end;
  };
  using Due = std::pair<core::Time, std::uint64_t>;

  bool read_row();
  void release(const std::vector<std::uint64_t>& rows, core::Time now);
  void make_due(std::uint64_t row, const Entry& entry);

  std::string file_;
  std::unique_ptr<ReplaySource> source_;
  std::uint64_t rows_read_ = 0;
  std::unordered_map<std::uint64_t, Entry> entries_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
};

}  // namespace lightloom::workloads

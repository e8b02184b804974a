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
/// ends. Rows come in streams, each from a source of its own.
class ReplayScheduler {
 public:
  explicit ReplayScheduler(std::string file) : file_(std::move(file)) {}
  ReplayScheduler(std::string file, std::unique_ptr<ReplaySource> source) : file_(std::move(file)) {
    add_stream(std::move(source));
  }

  static constexpr std::uint64_t row_id(std::uint64_t stream, std::uint64_t row) {
    return stream << row_bits | row;
  }
  static constexpr std::uint32_t stream_of(std::uint64_t id) {
    return static_cast<std::uint32_t>(id >> row_bits);
  }

  /// Streams are numbered from 0, and must all be added before any row begins. Only the first is read by
  /// time; the others are read at once, up to their last row that waits for nothing.
  void add_stream(std::shared_ptr<ReplaySource> source);
  /// The source of the first stream.
  ReplaySource& source() { return *streams_.front().source; }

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
  std::uint64_t rows_ended(std::uint32_t stream) const { return streams_[stream].rows_ended; }
  /// When the latest row of an added stream ended.
  core::Time finish_of(std::uint32_t stream) const { return streams_[stream].finish; }
  /// If no row is in progress or due, but some are left: rows of which each waits for the next, and the last
  /// for the first.
  std::vector<std::uint64_t> find_cycle();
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
  struct Stream {
    std::shared_ptr<ReplaySource> source;
    std::optional<std::uint64_t> parent;  ///< The row whose `steps` these are.
    std::uint64_t rows_read = 0;
    std::uint64_t rows_ended = 0;
    core::Time finish = 0;
  };
  static constexpr unsigned row_bits = 40;
  using Due = std::pair<core::Time, std::uint64_t>;

  core::Time earliest_unread() const { return streams_.front().source->earliest_unread(); }
  void begin_steps(std::uint64_t row, core::Time now);
  void read_first_rows(std::uint32_t stream, core::Time start);
  bool read_row(std::uint32_t stream, core::Time start = 0);
  /// Null if the row has ended.
  Entry* awaited_entry(std::uint64_t row);
  void release(const std::vector<std::uint64_t>& rows, core::Time now);
  void make_due(std::uint64_t row, const Entry& entry);

  std::string file_;
  std::vector<Stream> streams_;
  std::vector<std::uint32_t> free_streams_;
  std::unordered_map<std::uint64_t, Entry> entries_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
};

}  // namespace lightloom::workloads

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/models/core/time.hpp"
#include "lightloom/platforms/scenario/workload.hpp"

namespace lightloom::workloads {

class ReplaySource;

/// A message or other network operation to replay. docs/reference/replay.md has the format.
struct ReplayRow {
  /// A message file cannot name the last two: a size-only message, and computation.
  enum class Kind : std::uint8_t {
    message,
    post,
    receive,
    barrier,
    sync,
    stage,
    unstage,
    wait,
    transfer,
    compute
  };
  static constexpr std::array<std::string_view, 8> kind_names{"message", "post",  "receive", "barrier",
                                                              "sync",    "stage", "unstage", "wait"};
  static constexpr unsigned version = 1;
  static constexpr std::string_view signature = "lightloom-messages";
  static constexpr core::Time latest = scenario::longest_run;

  Kind kind = Kind::message;
  bool held = false;  ///< The receiver accepts the message only at a `receive` row.
  bool measured = true;
  core::NodeId source = 0;
  core::NodeId destination = 0;
  std::uint32_t bytes = 0;
  std::uint32_t tag = 0;
  std::optional<std::uint32_t> address;  ///< In the source's staging buffer.
  core::Time time = 0;
  /// The rows, numbered from 0, that must first have ended (`after`) or begun (`follows`).
  std::vector<std::uint64_t> after;
  std::vector<std::uint64_t> follows;
  core::Time delay = 0;                ///< Counted from the last of those events.
  core::Time delivered = core::never;  ///< The delivery time in the recorded run.
  std::string name;
  std::size_t line = 0;

  /// As `after`, for rows of other streams, as ReplayScheduler::row_id numbers them.
  std::vector<std::uint64_t> after_other_streams;
  /// If set, the row stands for these rows, which start with it. It ends with the last of them.
  std::shared_ptr<ReplaySource> steps;
  std::uint64_t transfer_bytes = 0;
  bool reduces = false;     ///< The receiver adds the transfer to its own data.
  core::Time duration = 0;  ///< Of computation.
  bool on_host = false;     ///< The computation runs on the node's host processor, beside its accelerator.

  bool is_message() const { return kind == Kind::message || kind == Kind::post; }
  bool is_barrier() const { return kind == Kind::barrier || kind == Kind::sync; }
  bool has_destination() const { return is_message() || kind == Kind::receive; }
};

/// Gives the rows of a replay in turn, and says how far ahead they must be read.
class ReplaySource {
 public:
  virtual ~ReplaySource() = default;

  virtual void open(std::uint64_t seed) = 0;
  virtual std::optional<ReplayRow> next() = 0;
  /// A lower bound on the start time of every unread row that waits for no row of this source, or `never` if
  /// there is no such row.
  virtual core::Time earliest_unread() const = 0;
  /// The maximum distance from a row back to the nearest earlier row that it waits for, or more.
  virtual std::uint64_t reach() const { return 0; }
  /// The number of messages that each node sends, if every row is a message without dependencies and the
  /// counts are known. Otherwise empty.
  virtual std::vector<std::uint64_t> independent_messages() const { return {}; }
  /// The number of rows, or 0 if it is not known.
  virtual std::uint64_t row_count() const { return 0; }
};

}  // namespace lightloom::workloads

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/models/core/time.hpp"

namespace lightloom::workloads {

/// A message to replay, or something else that a node does to the fabric. docs/replay.md has the format.
struct ReplayRow {
  enum class Kind : std::uint8_t { message, post, receive, barrier, sync, stage, unstage, wait };
  static constexpr std::array<std::string_view, 8> kind_names{"message", "post",  "receive", "barrier",
                                                              "sync",    "stage", "unstage", "wait"};
  static constexpr unsigned version = 1;
  static constexpr std::string_view signature = "lightloom-messages";
  static constexpr core::Time latest = 1'000'000'000'000'000'000;

  Kind kind = Kind::message;
  bool held = false;  ///< The receiver takes it only at a `receive` row.
  bool measured = true;
  core::NodeId source = 0;
  core::NodeId destination = 0;
  std::uint32_t bytes = 0;
  std::uint32_t tag = 0;
  std::optional<std::uint32_t> address;  ///< In the source's staging buffer.
  core::Time time = 0;
  /// Rows, by their place from 0, that must have ended, and that must have begun.
  std::vector<std::uint64_t> after;
  std::vector<std::uint64_t> follows;
  core::Time delay = 0;                ///< From the last of those.
  core::Time delivered = core::never;  ///< In the run that was recorded.
  std::string name;
  std::size_t line = 0;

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
  /// No unread row that waits for nothing begins before this. `never` if there is none.
  virtual core::Time earliest_unread() const = 0;
  /// No row waits for one that is more than this many above it.
  virtual std::uint64_t reach() const { return 0; }
  /// How many each node sends, if that is known and all rows are messages that wait for nothing. Else empty.
  virtual std::vector<std::uint64_t> independent_messages() const { return {}; }
};

}  // namespace lightloom::workloads

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace lightloom::workloads {

/// Maps ids to row numbers. Consecutive numeric ids on consecutive rows share one entry.
class RowIds {
 public:
  void add(const std::string& id, std::uint64_t row);
  void add(std::uint64_t id, std::uint64_t row);
  std::optional<std::uint64_t> find(const std::string& id) const;
  std::optional<std::uint64_t> find(std::uint64_t id) const;

 private:
  struct Run {
    std::uint64_t first_row;
    std::uint64_t length;
  };

  std::map<std::uint64_t, Run> numbers_;  ///< Keyed by the first id of each run.
  std::unordered_map<std::string, std::uint64_t> words_;
};

/// For each blocked row, one row that it waits for.
using Blockers = std::map<std::uint64_t, std::uint64_t>;
/// Rows of which each waits for the next, and the last for the first. Every blocker must itself be blocked.
std::vector<std::uint64_t> cycle_among(const Blockers& blocker_of);

/// Checks, as a file is read, that every row can eventually begin. It stores only the rows that depend on a
/// later row.
class WaitCheck {
 public:
  explicit WaitCheck(std::string file) : file_(std::move(file)) {}

  /// `awaited` has the ids that the row waits for.
  void add(const std::string& id, std::size_t line, const std::vector<std::string>& awaited);
  /// Rejects a reference to a missing id, and a dependency cycle.
  RowIds finish();

  /// The maximum distance from a row back to an earlier row that it waits for.
  std::uint64_t reach() const { return reach_; }

 private:
  struct Blocked {
    std::string id;
    std::size_t line = 0;
    std::size_t blockers = 0;
    std::vector<std::uint64_t> blocks;
  };

  void unblock(std::vector<std::uint64_t> rows);
  [[noreturn]] void refuse_cycle() const;

  std::string file_;
  RowIds ids_;
  std::uint64_t rows_ = 0;
  std::uint64_t reach_ = 0;
  std::map<std::uint64_t, Blocked> blocked_;
  std::map<std::string, std::vector<std::uint64_t>>
      unseen_;  ///< The rows that wait for each id not yet seen.
};

}  // namespace lightloom::workloads

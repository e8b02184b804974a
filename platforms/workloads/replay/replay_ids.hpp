#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace lightloom::workloads {

/// Which row has which id. Numbers that count up by one from row to row share one entry.
class RowIds {
 public:
  void add(const std::string& id, std::uint64_t row);
  std::optional<std::uint64_t> find(const std::string& id) const;

 private:
  struct Run {
    std::uint64_t first_row;
    std::uint64_t length;
  };

  std::map<std::uint64_t, Run> numbers_;  ///< By the first number of each run.
  std::unordered_map<std::string, std::uint64_t> words_;
};

/// Checks, as a file's rows go by, that each can begin in the end. It keeps only those that wait for a row
/// further down.
class WaitCheck {
 public:
  explicit WaitCheck(std::string file) : file_(std::move(file)) {}

  /// `awaited` has the ids that the row waits for.
  void add(const std::string& id, std::size_t line, const std::vector<std::string>& awaited);
  /// Refuses an id that no row has, and a cycle.
  RowIds finish();

  /// The most rows by which one waits for another above it.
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
  std::map<std::string, std::vector<std::uint64_t>> unseen_;  ///< Ids, and the rows that wait for them.
};

}  // namespace lightloom::workloads

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/workloads/replay/replay_ids.hpp"
#include "lightloom/platforms/workloads/replay/replay_reader.hpp"

namespace lightloom::workloads {

/// A CSV file of messages. It is streamed twice and never held in memory: once by the constructor to validate
/// it, and again during the run.
class ReplayFile final : public ReplaySource {
 public:
  ReplayFile(std::filesystem::path file, const scenario::FabricDesign& fabric);

  std::uint64_t messages() const { return messages_; }
  bool has_waits() const { return has_waits_; }

  double time_scale = 1;
  bool causal = false;  ///< A row that waits for others ignores its own time.

  void open(std::uint64_t seed) override;
  std::optional<ReplayRow> next() override;
  core::Time earliest_unread() const override;
  std::uint64_t row_count() const override { return rows_; }
  std::uint64_t reach() const override { return reach_; }
  std::vector<std::uint64_t> independent_messages() const override { return independent_messages_; }

 private:
  static constexpr std::uint64_t block_rows = 1024;

  void validate(const scenario::FabricDesign& fabric);
  std::vector<std::uint64_t> rows_named(ReplayReader::Column column) const;
  core::Time scaled(core::Time time) const;
  [[noreturn]] void refuse_change() const;

  std::filesystem::path file_;
  core::NodeId nodes_;
  RowIds ids_;
  /// For each block of rows, the earliest start time in that block or any later one. This allows the rows to
  /// be in any order.
  std::vector<core::Time> earliest_;
  std::vector<std::uint64_t> independent_messages_;
  std::uint64_t rows_ = 0;
  std::uint64_t messages_ = 0;
  std::uint64_t reach_ = 0;
  bool has_waits_ = false;

  std::optional<ReplayReader> reader_;
  std::uint64_t rows_read_ = 0;
};

}  // namespace lightloom::workloads

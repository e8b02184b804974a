#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/workloads/replay/replay_row.hpp"
#include "lightloom/platforms/workloads/traces/binary_file.hpp"

namespace lightloom::workloads {

/// The packets of a Netrace 1.0 file. It is streamed twice: once by the constructor to validate it, and again
/// during the run.
class NetraceFile final : public ReplaySource {
 public:
  struct Config {
    double cycle_ps = 1000;
    bool causal = false;                  ///< A packet that waits for others ignores its own cycle.
    std::optional<std::uint32_t> region;  ///< Empty for the whole file.
  };

  NetraceFile(std::filesystem::path file, const Config& config, const scenario::FabricDesign& fabric);

  /// What is replayed, for the summary.
  std::string description() const;

  void open(std::uint64_t seed) override;
  std::optional<ReplayRow> next() override;
  core::Time earliest_unread() const override;
  std::uint64_t row_count() const override { return packets_; }
  std::uint64_t reach() const override { return config_.causal ? reach_ : 0; }

 private:
  void read_header();
  void select_region();
  std::optional<ReplayRow> read_packet();

  std::filesystem::path path_;
  Config config_;
  std::optional<BinaryFile> file_;
  std::string benchmark_;
  std::uint32_t nodes_ = 0;
  std::uint32_t regions_ = 0;
  std::uint64_t packets_ = 0;
  std::uint64_t first_cycle_ = 0;
  std::uint64_t reach_ = 0;
  std::uint64_t first_rows_ = 0;  ///< Up to the last packet that waits for no other.

  std::uint64_t packets_read_ = 0;
  std::uint64_t latest_cycle_ = 0;
  std::uint32_t highest_id_ = 0;
  /// The rows that each unread packet waits for, by its id. A packet lists those that wait for it.
  std::unordered_map<std::uint32_t, std::vector<std::uint64_t>> awaited_;
  std::uint64_t open_dependencies_ = 0;  ///< The rows in `awaited_`.
  std::optional<ReplayRow> next_;
};

}  // namespace lightloom::workloads

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "lightloom/platforms/workloads/traces/chakra_reader.hpp"
#include "lightloom/platforms/workloads/traces/chakra_trace.hpp"

namespace lightloom::workloads {

/// One rank's file, as rows for the replay.
class ChakraRows final : public ReplaySource {
 public:
  struct Mapping {
    std::function<core::NodeId(std::uint32_t rank)> node_of;
    std::function<std::shared_ptr<ReplaySource>(std::size_t call)> steps_of;
    double time_scale = 1;
  };

  ChakraRows(const ChakraTrace& trace, std::uint32_t rank, Mapping mapping);

  void open(std::uint64_t /*seed*/) override {}
  std::optional<ReplayRow> next() override;
  core::Time earliest_unread() const override { return rows_ < own_.first_rows ? 0 : core::never; }
  std::uint64_t reach() const override { return own_.reach; }

 private:
  void add_dependencies(const std::vector<std::uint64_t>& ids, ReplayRow& row) const;
  ReplayRow end_of_collective(const ChakraNode& node);
  [[noreturn]] void refuse_change() const;

  const ChakraTrace& trace_;
  std::uint32_t rank_;
  const ChakraTrace::Rank& own_;
  Mapping mapping_;
  ChakraReader reader_;
  std::optional<ReplayRow> second_row_;
  std::uint64_t rows_ = 0;
  std::size_t receives_ = 0;
  std::size_t collectives_ = 0;
};

/// Replays the trace without a fabric, and refuses it if some nodes wait for each other.
void refuse_chakra_cycle(const ChakraTrace& trace);

}  // namespace lightloom::workloads

#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace lightloom::testbench {

struct TraceRow {
  std::int64_t slot = 0;
  double time_ns = 0;
  std::int64_t packet = 0;
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::int64_t tag = 0;
  std::int64_t value = 0;
};

/// Reads a `--trace` file in the scratch folder.
std::vector<TraceRow> read_trace(const std::filesystem::path& in_scratch);

/// Returns the number of slots from the first of a trace to the last, inclusive.
std::int64_t slots_in(const std::vector<TraceRow>& trace);

/// Returns whether each slot has one sender per coupler, one packet per sender and one sender per receiver.
bool obeys_pops_rules(const std::vector<TraceRow>& trace, int d);

}  // namespace lightloom::testbench

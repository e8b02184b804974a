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

/// Reads what `--trace` wrote in the scratch folder.
std::vector<TraceRow> read_trace(const std::filesystem::path& in_scratch);

/// From the first slot of a trace to the last, inclusive.
std::int64_t slots_in(const std::vector<TraceRow>& trace);

/// Whether each slot has one sender a coupler, one packet a sender, and one sender a listener.
bool obeys_pops_rules(const std::vector<TraceRow>& trace, int d);

}  // namespace lightloom::testbench

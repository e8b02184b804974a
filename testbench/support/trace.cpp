#include "lightloom/testbench/support/trace.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

std::vector<TraceRow> read_trace(const std::filesystem::path& in_scratch) {
  std::vector<TraceRow> trace;
  scenario::read_csv_file(scratch() / in_scratch, [&trace](const scenario::CsvRow& row) {
    const auto cell = [&row](std::size_t column) { return std::stoll(row.cells.at(column)); };
    if (row.line > 1)
      trace.push_back({cell(0), std::stod(row.cells.at(1)), cell(2), cell(3), cell(4), cell(5), cell(6)});
  });
  return trace;
}

std::int64_t slots_in(const std::vector<TraceRow>& trace) {
  if (trace.empty()) return 0;
  const auto [first, last] = std::ranges::minmax(trace, {}, &TraceRow::slot);
  return last.slot - first.slot + 1;
}

bool obeys_pops_rules(const std::vector<TraceRow>& trace, int d) {
  enum Resource { coupler, transmitter, receiver };
  std::map<std::array<std::int64_t, 4>, std::int64_t> users;
  const auto sole_user = [&users](std::array<std::int64_t, 4> resource, std::int64_t user) {
    return users.try_emplace(resource, user).first->second == user;
  };
  return std::ranges::all_of(trace, [&](const TraceRow& hop) {
    return sole_user({hop.slot, coupler, hop.to / d, hop.from / d}, hop.from) &&
           sole_user({hop.slot, transmitter, hop.from}, hop.packet) &&
           sole_user({hop.slot, receiver, hop.to}, hop.from);
  });
}

}  // namespace lightloom::testbench

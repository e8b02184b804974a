#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/trace.hpp"

namespace lightloom::testbench {

/// The geometry of ST(side, dims), worked out apart from the model's.
struct TracedTorus {
  int side;
  int dims;

  std::string settings() const {
    return "fabric.kind=sparse-torus fabric.side=" + std::to_string(side) +
           " fabric.dims=" + std::to_string(dims) + " ";
  }

  bool is_processor(std::int64_t position) const {
    std::int64_t sum = 0;
    for (; position > 0; position /= side) sum += position % side;
    return sum % side == 0;
  }

  bool is_link(std::int64_t from, std::int64_t to) const {
    std::int64_t steps = 0;
    for (int dim = 0; dim < dims; ++dim, from /= side, to /= side)
      steps += (to % side - from % side + side) % side;
    return steps == 1;
  }
};

/// A packet's way from one processor's position to another's.
struct TorusPath {
  std::int64_t from, to, first_slot, last_slot, value;
};

/// Checks that each link carries one packet per slot, and that a packet never waits. Returns the paths in the
/// order in which they start.
inline std::vector<TorusPath> checked_paths(const std::vector<TraceRow>& trace, TracedTorus shape) {
  std::set<std::tuple<std::int64_t, std::int64_t, std::int64_t>> occupied;
  std::map<std::int64_t, std::size_t> path_of_packet;
  std::vector<TorusPath> paths;
  int broken_rules = 0;
  for (const TraceRow& row : trace) {
    if (!shape.is_link(row.from, row.to) || !occupied.emplace(row.slot, row.from, row.to).second)
      ++broken_rules;
    const auto [known, is_new] = path_of_packet.try_emplace(row.packet, paths.size());
    if (is_new) paths.push_back({row.from, row.from, row.slot, row.slot - 1, row.value});
    TorusPath& path = paths[known->second];
    if (path.to != row.from || path.last_slot + 1 != row.slot || path.value != row.value) ++broken_rules;
    path.to = row.to;
    path.last_slot = row.slot;
  }
  for (const TorusPath& path : paths) {
    if (path.from == path.to || !shape.is_processor(path.from) || !shape.is_processor(path.to))
      ++broken_rules;
  }
  BOOST_TEST(broken_rules == 0);
  return paths;
}

}  // namespace lightloom::testbench

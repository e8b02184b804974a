#include <algorithm>
#include <cmath>
#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/models/fabrics/sparse_torus/torus_trace.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(torus_collectives)

using namespace lightloom::testbench;

std::int64_t item_of(std::int64_t node) { return node * node + 1; }

/// Runs a sum or an all-reduce, and redoes its additions from the trace alone: each packet must carry its
/// sender's item plus all that the sender had received by then. Returns how many nodes end with the total.
std::int64_t nodes_with_the_total(TracedTorus shape, const std::string& kind) {
  const std::int64_t nodes = std::llround(std::pow(shape.side, shape.dims - 1));
  std::string items;
  std::int64_t total = 0;
  for (std::int64_t node = 0; node < nodes; total += item_of(node++))
    items += fmt::format("{}\n", item_of(node));
  write_file("items.csv", items);
  const Outcome outcome = run_verified(
      fmt::format("{} workload.kind={} workload.input=items.csv workload.format=int32 --trace t.csv",
                  shape.settings(), kind));
  const std::vector<TraceRow> trace = read_trace("t.csv");
  BOOST_TEST(slots_in(trace) == outcome.number("slots"));
  BOOST_TEST(slots_in(trace) <= 3 * shape.side * shape.dims);

  const std::vector<TorusPath> paths = checked_paths(trace, shape);
  std::multimap<std::int64_t, TorusPath> arrivals;
  for (const TorusPath& path : paths) arrivals.emplace(path.to / shape.side, path);
  const auto sum_on = [&arrivals](std::int64_t node, std::int64_t before_slot) {
    std::int64_t sum = item_of(node);
    for (auto [each, end] = arrivals.equal_range(node); each != end; ++each)
      sum += each->second.last_slot < before_slot ? each->second.value : 0;
    return sum;
  };
  BOOST_TEST(std::ranges::all_of(paths, [&](const TorusPath& path) {
    return path.value == sum_on(path.from / shape.side, path.first_slot);
  }));
  std::int64_t holders = 0;
  for (std::int64_t node = 0; node < nodes; ++node)
    holders += sum_on(node, trace.back().slot + 1) == total ? 1 : 0;
  return holders;
}

BOOST_AUTO_TEST_CASE(the_trace_of_a_sum_adds_every_item_once_within_3nd_slots) {
  for (const TracedTorus shape : {TracedTorus{2, 2},
                                  {3, 2},
                                  {16, 2},
                                  {2, 3},
                                  {3, 3},
                                  {4, 3},
                                  {7, 3},
                                  {8, 3},
                                  {16, 3},
                                  {4, 4},
                                  {3, 5}}) {
    BOOST_TEST_CONTEXT(shape.settings()) { BOOST_TEST(nodes_with_the_total(shape, "sum") == 1); }
  }
}

BOOST_AUTO_TEST_CASE(the_trace_of_an_all_reduce_gives_every_node_the_total) {
  BOOST_TEST(nodes_with_the_total({5, 2}, "all-reduce") == 5);
  BOOST_TEST(nodes_with_the_total({8, 3}, "all-reduce") == 64);
  BOOST_TEST(nodes_with_the_total({3, 4}, "all-reduce") == 27);
}

BOOST_AUTO_TEST_CASE(a_broadcast_reaches_each_node_once_from_a_node_that_has_the_data) {
  const TracedTorus shape{8, 3};
  const Outcome outcome =
      run_verified(shape.settings() + "workload.kind=broadcast workload.root=21 --trace t.csv");
  BOOST_TEST(outcome.number("slots") == 22);
  std::map<std::int64_t, std::int64_t> has_data_after{{21, -1}};
  for (const TorusPath& path : checked_paths(read_trace("t.csv"), shape)) {
    BOOST_TEST(has_data_after.at(path.from / 8) < path.first_slot);
    BOOST_TEST(has_data_after.emplace(path.to / 8, path.last_slot).second);
  }
  BOOST_TEST(has_data_after.size() == 64U);
}

BOOST_AUTO_TEST_CASE(every_schedule_carries_long_vectors_with_and_without_pipelined_slots) {
  for (const char* workload :
       {"sum workload.algorithm=lines", "all-reduce workload.algorithm=lines",
        "all-reduce workload.algorithm=scatter-gather", "broadcast workload.root=2 workload.algorithm=lines",
        "broadcast workload.root=2 workload.algorithm=scatter-gather"}) {
    for (const TracedTorus shape : {TracedTorus{3, 2}, {4, 3}, {2, 4}}) {
      const std::string settings = fmt::format(
          "{} workload.kind={} workload.problems=2 workload.vector_length=75 ", shape.settings(), workload);
      run_verified(settings + "--trace t.csv");
      BOOST_TEST(!checked_paths(read_trace("t.csv"), shape).empty());
      run_verified(settings +
                   "optics.preset=dwdm-ring optics.laser_dbm=auto fabric.link_m=20 node.offload=true "
                   "fabric.pipelined_slots=true");
    }
  }
}

BOOST_AUTO_TEST_CASE(auto_takes_the_shorter_schedule_unless_the_scenario_needs_messages) {
  const std::string all_reduce = TracedTorus{4, 3}.settings() + "workload.kind=all-reduce ";
  BOOST_TEST(run_verified(all_reduce).text("algorithm") == "lines");
  const std::string lengthy = all_reduce + "workload.vector_length=600 ";
  const Outcome chosen = run_verified(lengthy);
  BOOST_TEST(chosen.text("algorithm") == "scatter-gather");
  BOOST_TEST(chosen.number("slots") < run_verified(lengthy + "workload.algorithm=lines").number("slots"));
  for (const char* setting :
       {"messages.queue=2", "faults.ber=1e-5", "fabric.schedule=greedy", "optics.laser_dbm=-21.5"})
    BOOST_TEST(run_verified(all_reduce + setting).text("algorithm") == "tree");
}

BOOST_AUTO_TEST_CASE(auto_schedules_a_long_broadcast_only_if_the_nic_runs_it) {
  const std::string broadcast = TracedTorus{5, 2}.settings() + "workload.kind=broadcast workload.items=1000 ";
  BOOST_TEST(run_verified(broadcast).number("time_ns") <=
             run_verified(broadcast + "workload.algorithm=tree").number("time_ns"));
  BOOST_TEST(run_verified(broadcast + "node.offload=true").text("algorithm") == "scatter-gather");
}

BOOST_AUTO_TEST_SUITE_END()

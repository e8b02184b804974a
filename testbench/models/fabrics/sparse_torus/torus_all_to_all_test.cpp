#include <algorithm>
#include <map>
#include <tuple>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/models/fabrics/sparse_torus/torus_trace.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(torus_all_to_all)

using namespace lightloom::testbench;
using Shape = TracedTorus;

/// Checks the trace against the hardware's rules, and that each processor pair exchanged `frames` packets.
void check_trace(const std::vector<TraceRow>& trace, Shape shape, double nodes, int frames) {
  std::map<std::pair<std::int64_t, std::int64_t>, int> packets;
  for (const TorusPath& path : checked_paths(trace, shape)) ++packets[{path.from, path.to}];
  BOOST_TEST(std::ranges::all_of(packets, [frames](const auto& pair) { return pair.second == frames; }));
  BOOST_TEST(static_cast<double>(packets.size()) == nodes * (nodes - 1));
}

std::string all_to_all_on(Shape shape) { return shape.settings() + "workload.kind=all-to-all "; }

/// Checks that an all-to-all takes `slots` slots. Each frame holds eight words.
Outcome check_slots(Shape shape, const std::string& algorithm, int slots, int frames = 1) {
  const std::string settings = all_to_all_on(shape) + "workload.algorithm=" + algorithm +
                               " workload.vector_length=" + std::to_string(8 * frames - 7);
  BOOST_TEST_INFO_SCOPE(settings);
  Outcome outcome = run_verified(settings + " --trace hops.csv");
  const std::vector<TraceRow> trace = read_trace("hops.csv");
  check_trace(trace, shape, outcome.number("nodes"), frames);
  BOOST_TEST(slots_in(trace) == slots);
  BOOST_TEST(outcome.number("slots") == slots);
  BOOST_TEST(outcome.number("hops") == static_cast<double>(trace.size()));
  BOOST_TEST(outcome.flag("budget.closes"));
  return outcome;
}

BOOST_AUTO_TEST_CASE(greedy_takes_the_known_slots) {
  check_slots({8, 2}, "greedy", 11);
  check_slots({3, 4}, "greedy", 12);  // The paper's figure 5.
  check_slots({2, 4}, "greedy", 5);
  check_slots({8, 3}, "greedy", 35);
  check_slots({4, 4}, "greedy", 33);
}

BOOST_AUTO_TEST_CASE(packed_takes_the_link_capacity_bound) {
  BOOST_TEST(check_slots({3, 4}, "packed", 11).number("schedule.lower_bound") == 11);
  BOOST_TEST(check_slots({2, 4}, "packed", 4).number("schedule.lower_bound") == 4);
  BOOST_TEST(check_slots({4, 4}, "auto", 27).text("algorithm") == "packed");
  BOOST_TEST(check_slots({8, 2}, "auto", 11).text("algorithm") == "greedy");
  // Each frame fills the links for 9 slots, and the last packets need 2 more to arrive.
  check_slots({3, 4}, "packed", 3 * 9 + 2, 3);
}

BOOST_AUTO_TEST_CASE(at_scale_the_large_shapes_take_their_slots_and_close) {
  for (const auto& [shape, algorithm, slots] : {std::tuple{Shape{64, 2}, "greedy", 95},
                                                {{8, 4}, "greedy", 241},
                                                {{8, 4}, "packed", 231},
                                                {{32, 3}, "greedy", 527}}) {
    const Outcome outcome =
        run_verified(all_to_all_on(shape) + "node.offload=true workload.algorithm=" + algorithm);
    BOOST_TEST(outcome.number("slots") == slots);
    BOOST_TEST(outcome.flag("budget.closes"));
  }
}

BOOST_AUTO_TEST_CASE(two_state_sustains_two_packets_in_all_but_one_slot_of_a_period) {
  for (const int side : {2, 5, 8}) {
    // The total is ten periods, minus the idle first slot, plus side - 1 slots to drain the last packets.
    check_slots({side, 2}, "two-state", 10 * side - 1 + side - 1, 20);
    int sent = 0;
    for (const TraceRow& row : read_trace("hops.csv")) sent += row.from == 0 && row.slot < 10 * side ? 1 : 0;
    BOOST_TEST(sent == 10 * 2 * (side - 1));
  }
  BOOST_TEST(check_slots({8, 2}, "two-state", 11).number("schedule.formula_slots") == 11);
  BOOST_TEST(check_slots({5, 2}, "two-state", 11, 3).number("schedule.formula_slots") == 11);
}

BOOST_AUTO_TEST_CASE(a_stuck_router_misdelivers) {
  const Outcome outcome =
      run(all_to_all_on(Shape{8, 2}) + "workload.algorithm=two-state faults.stuck_router=7");
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST(outcome.text("status") == "misdelivery");
  BOOST_TEST(!outcome.flag("verified"));
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_is_refused) {
  check_refused("run " + all_to_all_on(Shape{4, 3}) + "workload.algorithm=two-state",
                {"workload.algorithm", "2 dimensions", "ST(4,3)"});
  check_refused("run " + all_to_all_on(Shape{4, 1}), {"fabric.dims"});
  check_refused("run " + all_to_all_on(Shape{1, 2}), {"fabric.side"});
  check_refused("run " + all_to_all_on(Shape{1024, 16}), {"fabric.side", "positions"});
  check_refused("run " + all_to_all_on(Shape{4, 2}) + "faults.stuck_router=16",
                {"faults.stuck_router", "0 to 15"});
  check_refused("run " + all_to_all_on(Shape{4, 2}) + "fabric.schedule=greedy",
                {"fabric.schedule", "not used"});
}

BOOST_AUTO_TEST_SUITE_END()

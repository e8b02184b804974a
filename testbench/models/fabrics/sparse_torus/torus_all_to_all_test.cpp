#include <map>
#include <set>
#include <tuple>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(torus_all_to_all)

using namespace lightloom::testbench;

struct Shape {
  int side;
  int dims;

  std::string settings() const {
    return "fabric.kind=sparse-torus workload.kind=all-to-all fabric.side=" + std::to_string(side) +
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

/// Checks the trace against the hardware's rules, and that each processor pair exchanged `frames` packets.
void check_trace(const std::vector<TraceRow>& trace, Shape shape, double nodes, int frames) {
  std::set<std::tuple<std::int64_t, std::int64_t, std::int64_t>> occupied;
  std::map<std::int64_t, TraceRow> paths;  // Per packet: its origin, and its latest position and slot.
  int broken_rules = 0;
  for (const TraceRow& row : trace) {
    if (!shape.is_link(row.from, row.to) || !occupied.emplace(row.slot, row.from, row.to).second)
      ++broken_rules;
    const auto [path, is_new] = paths.try_emplace(row.packet, row);
    if (!is_new && (path->second.to != row.from || path->second.slot + 1 != row.slot)) ++broken_rules;
    path->second.to = row.to;
    path->second.slot = row.slot;
  }
  std::map<std::pair<std::int64_t, std::int64_t>, int> packets;
  for (const auto& [label, path] : paths) ++packets[{path.from, path.to}];
  for (const auto& [pair, count] : packets) {
    const auto [from, to] = pair;
    if (from == to || !shape.is_processor(from) || !shape.is_processor(to) || count != frames) ++broken_rules;
  }
  BOOST_TEST(broken_rules == 0);
  BOOST_TEST(static_cast<double>(packets.size()) == nodes * (nodes - 1));
}

/// Checks that an all-to-all takes `slots` slots. Each frame holds eight words.
Outcome check_slots(Shape shape, const std::string& algorithm, int slots, int frames = 1) {
  const std::string settings = shape.settings() + "workload.algorithm=" + algorithm +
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
        run_verified(shape.settings() + "node.offload=true workload.algorithm=" + algorithm);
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
  const Outcome outcome = run(Shape{8, 2}.settings() + "workload.algorithm=two-state faults.stuck_router=7");
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST(outcome.text("status") == "misdelivery");
  BOOST_TEST(!outcome.flag("verified"));
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_is_refused) {
  check_refused("run " + Shape{4, 3}.settings() + "workload.algorithm=two-state",
                {"workload.algorithm", "2 dimensions", "ST(4,3)"});
  check_refused("run " + Shape{4, 1}.settings(), {"fabric.dims"});
  check_refused("run " + Shape{1, 2}.settings(), {"fabric.side"});
  check_refused("run " + Shape{1024, 16}.settings(), {"fabric.side", "positions"});
  check_refused("run " + Shape{4, 2}.settings() + "faults.stuck_router=16",
                {"faults.stuck_router", "0 to 15"});
  check_refused("run " + Shape{4, 2}.settings() + "fabric.schedule=greedy", {"fabric.schedule", "not used"});
}

BOOST_AUTO_TEST_SUITE_END()

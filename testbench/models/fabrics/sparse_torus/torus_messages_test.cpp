#include <set>

#include "lightloom/testbench/support/conformance.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

LIGHTLOOM_CONFORMANCE_SUITE(torus_two_state_conformance,
                            "fabric.kind=sparse-torus fabric.side=6 fabric.dims=2 fabric.schedule=two-state")
LIGHTLOOM_CONFORMANCE_SUITE(torus_greedy_conformance,
                            "fabric.kind=sparse-torus fabric.side=4 fabric.dims=3 fabric.schedule=greedy")
LIGHTLOOM_CONFORMANCE_SUITE(torus_packed_conformance,
                            "fabric.kind=sparse-torus fabric.side=3 fabric.dims=4 fabric.schedule=packed")

BOOST_AUTO_TEST_SUITE(torus_messages)

using namespace lightloom::testbench;

const std::string traffic = "fabric.kind=sparse-torus workload.kind=traffic ";

BOOST_AUTO_TEST_CASE(saturated_two_state_carries_its_capacity_from_each_processor) {
  const Outcome outcome = run(traffic +
                              "fabric.side=8 fabric.dims=2 fabric.schedule=two-state workload.load=4 "
                              "workload.warmup_ns=0 workload.duration_ns=30000 workload.drain_ns=1000 "
                              "--trace hops.csv");
  BOOST_TEST(outcome.text("status") == "saturated");
  const std::vector<TraceRow> trace = read_trace("hops.csv");
  for (const int position : {0, 15, 22, 29, 36, 43, 50, 57}) {
    int sent = 0;
    for (const TraceRow& row : trace)
      sent += row.from == position && row.slot >= 80 && row.slot < 160 ? 1 : 0;
    BOOST_TEST(sent == 80 * 2 * 7 / 8);
  }
  BOOST_TEST(outcome.number("torus.capacity_packets_per_slot") == 1.75);
}

BOOST_AUTO_TEST_CASE(the_schedule_sets_the_period) {
  const std::string batch = traffic + "fabric.side=2 fabric.dims=4 workload.messages=20 fabric.schedule=";
  const Outcome greedy = run_verified(batch + "greedy");
  const Outcome best = run_verified(batch + "auto");
  // Greedy gives the groups of 0011 and 0101 one lap each, and 1111 two. All their paths fit in two rounds.
  BOOST_TEST(greedy.number("torus.period_slots") == 4);
  BOOST_TEST(best.number("torus.period_slots") == 2);
  BOOST_TEST(best.text("scenario.fabric.schedule") == "packed");
  BOOST_TEST(best.number("latency_ns.arbitration") < greedy.number("latency_ns.arbitration"));
  check_refused("run " + batch + "two-state", {"fabric.schedule", "2 dimensions"});
}

BOOST_AUTO_TEST_CASE(a_single_flow_shows_only_on_its_route) {
  const Outcome outcome =
      run_verified(traffic +
                   "fabric.side=4 fabric.dims=2 fabric.schedule=greedy workload.senders=0 "
                   "workload.pattern=neighbour workload.messages=5");
  std::set<std::string> used;
  for (const auto& resource : outcome.list("utilisation.resources")) used.insert(resource.text("name"));
  // Node 1 is at (3,1).
  BOOST_TEST(used == (std::set<std::string>{"transmitter 0 x1", "link 0->1", "link 1->2", "link 2->3",
                                            "link 3->7", "receiver 1 x2"}));
  BOOST_TEST(outcome.number("hops") == 5 * 4);
}

BOOST_AUTO_TEST_CASE(damaged_packets_are_sent_again) {
  const Outcome outcome =
      run_verified(traffic + "fabric.side=3 fabric.dims=3 workload.messages=50 faults.ber=3e-4");
  BOOST_TEST(outcome.number("messages.retransmitted") > 0);
  BOOST_TEST(outcome.number("messages.delivered") == 9 * 50);
}

BOOST_AUTO_TEST_CASE(a_stuck_router_is_reported_with_where_the_packet_went) {
  const Outcome outcome = run(traffic +
                              "fabric.side=4 fabric.dims=2 fabric.schedule=greedy workload.senders=0 "
                              "workload.pattern=neighbour workload.messages=1 faults.stuck_router=3");
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST(outcome.text("status") == "misdelivery");
  BOOST_TEST(outcome.says("from node 0 to node 1 arrives at node 0"));
}

BOOST_AUTO_TEST_CASE(portable_collectives_run_over_the_cyclic_schedule) {
  for (const std::string kind : {"sum", "all-reduce", "prefix-sum", "broadcast", "permute"}) {
    const Outcome outcome =
        run_verified("fabric.kind=sparse-torus fabric.side=3 fabric.dims=3 workload.kind=" + kind);
    BOOST_TEST(outcome.number("hops") > 0);
  }
}

BOOST_AUTO_TEST_SUITE_END()

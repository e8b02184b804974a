#include <map>
#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(traffic)

using namespace lightloom::testbench;

/// There are 16 nodes, and a slot is exactly 200 ns: 8 guard, 160 serialisation, 10 flight and 22 idle.
std::string pops_traffic(const std::string& more) {
  return "fabric.kind=pops fabric.d=4 fabric.g=4 fabric.slot_ns=200 optics.fibre_index=1 "
         "fabric.fibre_m=2.99792458 "
         "workload.kind=traffic " +
         more;
}

std::map<std::int64_t, std::int64_t> destinations_under(const std::string& pattern) {
  run_verified(pops_traffic("workload.messages=1 --trace t.csv workload.pattern=" + pattern));
  std::map<std::int64_t, std::int64_t> destinations;
  for (const TraceRow& hop : read_trace("t.csv")) destinations[hop.from] = hop.to;
  BOOST_TEST(destinations.size() == 16U);
  return destinations;
}

BOOST_AUTO_TEST_CASE(patterns_send_where_their_definitions_say) {
  BOOST_TEST(destinations_under("transpose").at(0b0001) == 0b0100);
  BOOST_TEST(destinations_under("bit-reverse").at(0b0011) == 0b1100);
  BOOST_TEST(destinations_under("bit-complement").at(0b0101) == 0b1010);
  BOOST_TEST(destinations_under("shuffle").at(0b1001) == 0b0011);
  BOOST_TEST(destinations_under("tornado").at(10) == 1);
  BOOST_TEST(destinations_under("neighbour").at(15) == 0);
  BOOST_TEST(destinations_under("hotspot workload.hotspot_node=6 workload.hotspot_fraction=1").at(2) == 6);
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_is_refused) {
  check_refused("run " + pops_traffic("fabric.d=3 workload.pattern=shuffle"),
                {"shuffle", "12 nodes", "power of two"});
  check_refused("run " + pops_traffic("fabric.d=2 workload.pattern=transpose"),
                {"transpose", "8 nodes", "square"});
  check_refused("run " + pops_traffic("workload.pattern=hotspot workload.hotspot_node=16"),
                {"hotspot_node = 16"});
  check_refused("run " + pops_traffic("workload.pattern=spiral"), {"spiral", "tornado"});
  check_refused("run " + pops_traffic("workload.senders=3,16"), {"workload.senders", "0 to 15"});
  check_refused("run " + pops_traffic("workload.hotspot_fraction=0.5"), {"hotspot_fraction is not used"});
  check_refused("run " + pops_traffic("node.clock_mhz=10"), {"node.clock_mhz is not used"});
}

BOOST_AUTO_TEST_CASE(a_batch_sends_exactly_its_messages) {
  const Outcome outcome = run_verified(pops_traffic(
      "workload.messages=25 workload.message_bytes=65 workload.pattern=uniform,tornado --trace t.csv"));
  BOOST_TEST(outcome.number("messages.created") == 2 * 16 * 25);
  BOOST_TEST(outcome.number("messages.delivered") == 2 * 16 * 25);
  std::map<std::int64_t, int> packets_from;
  for (const TraceRow& hop : read_trace("t.csv")) ++packets_from[hop.from];
  for (int node = 0; node < 16; ++node) BOOST_TEST(packets_from[node] == 2 * 25 * 3);
}

BOOST_AUTO_TEST_CASE(offered_load_is_the_requested_load) {
  const Outcome smooth = run_verified(pops_traffic("workload.load=0.2"));
  const Outcome bursty =
      run_verified(pops_traffic("workload.load_gbps=0.4 workload.injection=bursty workload.duration_ns=2e6"));
  for (const Outcome* outcome : {&smooth, &bursty}) {
    BOOST_CHECK_CLOSE(outcome->number("load.offered"), 0.2, 4);
    BOOST_CHECK_CLOSE(outcome->number("load.accepted"), outcome->number("load.offered"), 1);
    BOOST_TEST(outcome->text("status") == "ok");
    BOOST_TEST(outcome->number("messages.pending") == 0);
  }
  BOOST_TEST(bursty.number("latency_ns.p99") > 2 * smooth.number("latency_ns.p99"));
}

BOOST_AUTO_TEST_CASE(one_messages_latency_matches_a_hand_calculation) {
  // At full load the message is created at time 0. Its three segments leave in slots 2, 3 and 4.
  const Outcome outcome =
      run_verified(pops_traffic("workload.messages=1 workload.senders=5 workload.pattern=neighbour "
                                "workload.message_bytes=96 workload.load=12 "
                                "fabric.request_slots=2"));
  BOOST_TEST(outcome.number("latency_ns.queueing") == 600);
  BOOST_TEST(outcome.number("latency_ns.arbitration") == 200);
  BOOST_TEST(outcome.number("latency_ns.serialisation") == 168);
  BOOST_TEST(outcome.number("latency_ns.flight") == 10);
  for (const char* figure : {"mean", "p50", "p99", "max"})
    BOOST_TEST(outcome.number(std::string("latency_ns.") + figure) == 978);
}

BOOST_AUTO_TEST_CASE(tdma_gives_each_pair_one_slot_per_frame) {
  const Outcome outcome = run_verified(
      pops_traffic("fabric.access=tdma workload.senders=0 workload.pattern=neighbour workload.load=1"));
  BOOST_CHECK_CLOSE(outcome.number("load.accepted"), 128.0 / (16 * 200), 1);
}

BOOST_AUTO_TEST_CASE(a_single_flow_shows_only_on_its_route) {
  const Outcome outcome = run_verified(pops_traffic("workload.senders=3 workload.pattern=neighbour"));
  std::set<std::string> used;
  for (const auto& resource : outcome.list("utilisation.resources")) used.insert(resource.text("name"));
  BOOST_TEST(used == (std::set<std::string>{"coupler c(1,0)", "receiver 4", "transmitter 3"}));
  BOOST_CHECK_CLOSE(outcome.number("utilisation.peak"), outcome.number("load.accepted") * 168 / 128, 1);
}

BOOST_AUTO_TEST_CASE(the_busiest_resource_can_be_an_endpoint) {
  const Outcome outcome = run_verified(pops_traffic("workload.pattern=hotspot workload.hotspot_node=9"));
  BOOST_TEST(outcome.text("utilisation.busiest") == "receiver 9");
}

BOOST_AUTO_TEST_CASE(twice_capacity_ends_promptly_as_saturated) {
  // Each 200 ns slot carries 128 ns of payload.
  const Outcome outcome = run_verified(pops_traffic(
      "workload.load=1.28 workload.warmup_ns=2e4 workload.duration_ns=5e4 workload.drain_ns=1e4"));
  BOOST_TEST(outcome.text("status") == "saturated");
  BOOST_TEST(outcome.number("time_ns") == 8e4);
  BOOST_TEST(outcome.number("load.accepted") <= 0.64);
  BOOST_TEST(outcome.number("messages.pending") > 0);
  BOOST_TEST(outcome.number("messages.created") ==
             outcome.number("messages.delivered") + outcome.number("messages.pending"));
}

BOOST_AUTO_TEST_CASE(no_load_makes_no_messages) {
  const Outcome outcome = run(pops_traffic("workload.load=0"));
  BOOST_TEST(outcome.exit_status == 0);
  BOOST_TEST(outcome.number("messages.created") == 0);
  BOOST_TEST(outcome.text("status") == "ok");
}

BOOST_AUTO_TEST_SUITE_END()

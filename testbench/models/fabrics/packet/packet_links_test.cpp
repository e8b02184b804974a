#include <cmath>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

BOOST_AUTO_TEST_SUITE(packet_links)

using boost::test_tools::tolerance;

/// One packet of 32 bytes from the first node to the last.
const std::string one_packet =
    "fabric.kind=packet workload.kind=traffic workload.senders=0 workload.pattern=bit-complement "
    "workload.messages=1 ";

double latency_of(const std::string& settings) {
  return run_verified(one_packet + settings).number("latency_ns.mean");
}

BOOST_AUTO_TEST_CASE(two_parallel_links_carry_twice_the_load_of_one) {
  const auto carried = [](int links, const std::string& routing) {
    std::string text = "router 0 node 0 node 1 node 2 node 3\nrouter 1 node 4 node 5 node 6 node 7\n";
    while (links-- > 0) text += "router 0 router 1\n";
    write_file("pair.anynet", text);
    return run_verified(
               "fabric.kind=packet fabric.topology=pair.anynet workload.kind=traffic workload.load=0.9 "
               "workload.pattern=bit-complement workload.warmup_ns=500 workload.duration_ns=2000 "
               "fabric.routing=" +
               routing)
        .number("load.accepted");
  };
  for (const char* routing : {"auto", "up-down", "adaptive"}) {
    BOOST_TEST(carried(1, routing) == 0.25, tolerance(0.02));
    BOOST_TEST(carried(2, routing) == 0.5, tolerance(0.03));
  }
}

BOOST_AUTO_TEST_CASE(anynet_latency_is_within_3_per_cent_of_booksim) {
  // BookSim 2 at commit 28f43299 gave 22.28 cycles on this file at a load of 0.004, with the reference
  // router.
  write_file("six.anynet",
             "router 0 node 3 node 7 router 1 12 router 2 3 router 5 30\n"
             "router 1 node 0 router 0 4 router 2 5 router 3 9\n"
             "router 2 node 1 node 6 router 4 20\n"
             "router 3 node 5 router 4 2 router 1 9\n"
             "router 4 node 2 router 5 6 router 2 20 router 3 2\n"
             "router 5 node 4 router 0 25\n");
  const std::string settings =
      "fabric.kind=packet fabric.topology=six.anynet workload.kind=traffic workload.load=0.004 "
      "workload.duration_ns=1000000";
  BOOST_TEST(run_verified(settings).number("latency_ns.mean") == 22.28, tolerance(0.03));
}

BOOST_AUTO_TEST_CASE(a_packet_takes_the_path_of_least_latency_in_each_direction) {
  // An idle network takes 4 cycles per router and 5 more, if every link takes 1.
  write_file("a.anynet", "router 0 node 0 router 1 50 router 2 3\nrouter 1 node 1\nrouter 2 router 1 4\n");
  BOOST_TEST(latency_of("fabric.topology=a.anynet") == 4 * 3 + 5 + 2 + 3);
  BOOST_TEST(latency_of("fabric.topology=a.anynet workload.senders=1") == 4 * 2 + 5);
  write_file("b.anynet", "router 0 node 1 node 0 6\n");
  BOOST_TEST(latency_of("fabric.topology=b.anynet") == 4 + 5 + 5);
  BOOST_TEST(latency_of("fabric.topology=b.anynet workload.senders=1") == 4 + 5 + 5);
  BOOST_TEST(run_verified(one_packet + "fabric.topology=b.anynet").warns("BookSim 2 documents but ignores"));
  BOOST_TEST(latency_of("fabric.topology=b.anynet fabric.host_latencies=false") == 4 + 5);
}

BOOST_AUTO_TEST_CASE(length_and_decoding_add_to_the_latency) {
  // 100 m of fibre with a group index of 1.468 takes 489.7 ns, and 100 m of copper 450.
  const std::string optical =
      "fabric.topology=mesh:2 fabric.links=optical optics.lanes=2 optics.rate_gbps=32 ";
  BOOST_TEST(latency_of(optical + "fabric.link_m=100") == 13 + 490);
  BOOST_TEST(latency_of(optical + "fabric.link_m=100 fabric.electrical_up_to_m=100") == 13 + 450);
  BOOST_TEST(latency_of("fabric.topology=mesh:2 fabric.link_m=100") == 13 + 450);
  BOOST_TEST(latency_of("fabric.topology=mesh:2 fabric.links=optical optics.rate_gbps=80 fabric.flit_bytes=8 "
                        "fabric.clock_mhz=1000 "
                        "fabric.link_m=100 optics.fec=kp4 optics.fec_latency_ns=70") == 13 + 560);
  write_file("a.dot", "graph { a -- b [delay_ns=40] }");
  BOOST_TEST(latency_of("fabric.topology=a.dot") == 13);
  BOOST_TEST(latency_of("fabric.topology=a.dot fabric.link_attribute=delay_ns") == 13 + 40);
}

BOOST_AUTO_TEST_CASE(long_800_gigabit_links_run_at_their_rate_by_default) {
  const std::string pair =
      "fabric.kind=packet fabric.topology=mesh:2 fabric.links=optical optics.preset=400g-dr4 optics.lanes=8 "
      "fabric.link_m=300 workload.kind=traffic workload.pattern=neighbour workload.message_bytes=4096 "
      "workload.load=0.95 ";
  const Outcome outcome = run_verified(pair);
  BOOST_TEST(outcome.number("line_rate_gbps") == 8 * 106.25 * 514 / 544, tolerance(1e-9));
  BOOST_TEST(outcome.text("status") == "ok");
  BOOST_TEST(outcome.number("hardware.transmitters") == 16);
  const Outcome slow = run_verified(pair + "fabric.flit_bytes=16 fabric.clock_mhz=1000 workload.messages=1");
  BOOST_TEST(slow.number("line_rate_gbps") == 128);
  BOOST_TEST(slow.warns("the routers carry 128 Gb/s"));
}

BOOST_AUTO_TEST_CASE(an_optical_link_has_the_budget_and_errors_of_the_link_fabric) {
  const std::string parts = " optics.rate_gbps=25 optics.laser_dbm=-17 ";
  const Outcome alone = lightloom("budget --json fabric.kind=link fabric.fibre_m=5000" + parts);
  const Outcome outcome = run_verified(
      "fabric.kind=packet fabric.topology=mesh:2 fabric.links=optical fabric.link_m=5000 "
      "workload.kind=traffic workload.pattern=neighbour workload.messages=10000 workload.load=0.5" +
      parts);
  BOOST_TEST(outcome.number("budget.margin_db") == alone.number("budget.margin_db"));
  const double expected = alone.number("budget.ber") * outcome.number("errors.bits");
  BOOST_TEST_REQUIRE(expected > 100);
  BOOST_TEST(std::abs(outcome.number("errors.bit_errors") - expected) < 4 * std::sqrt(expected));
  BOOST_TEST(outcome.number("messages.retransmitted") > 0);
}

BOOST_AUTO_TEST_CASE(only_optical_links_pay_for_light_and_only_wires_for_wires) {
  // Of the three links of this path only the middle one is optical.
  write_file("path.edges", "a b length_m\n0 1 1\n1 2 50\n2 3 2\n");
  const Outcome outcome = run_verified(
      one_packet +
      "fabric.topology=path.edges fabric.links=optical fabric.electrical_up_to_m=3 optics.laser_dbm=0");
  BOOST_TEST(outcome.number("links.optical") == 1);
  BOOST_TEST(outcome.number("energy.laser_w") == 2 * 1e-3 / 0.25, tolerance(1e-9));
  BOOST_TEST(outcome.number("energy.parts.wires.dynamic_j") == 4 * 256 * 5e-12, tolerance(1e-9));
  BOOST_TEST(outcome.number("energy.parts.modulation.dynamic_j") == 256 * 0.405e-12, tolerance(1e-9));
  BOOST_TEST(outcome.text("budget.route") == "link 1-2 of path.edges, 50 m");

  // A dragonfly of 3 groups of 2 has 3 local links and 3 global ones.
  const Outcome groups = lightloom(
      "budget --json fabric.kind=packet fabric.topology=dragonfly:1x2x1 fabric.links=optical "
      "fabric.link_m=40 fabric.local_link_m=1 fabric.electrical_up_to_m=3");
  BOOST_TEST(groups.number("links.electrical") == 3);
  BOOST_TEST(groups.number("energy.lasers") == 6);
  BOOST_TEST(run_verified(one_packet + "fabric.topology=crossbar:4 fabric.links=optical")
                 .warns("no link between routers"));
}

BOOST_AUTO_TEST_CASE(a_budget_through_passive_switches_equals_a_hand_calculation) {
  // Each ring has four fixed links and four that change. Those alternate round 8 ports, too many for radix 3.
  write_file("a.edges", "a b m\n0 1 10\n2 3 10\n4 5 10\n6 7 10\n0 4 20\n1 5 20\n2 6 20\n3 7 20\n0 2 30\n");
  write_file("b.edges", "a b m\n1 2 500\n3 4 500\n5 6 500\n0 7 500\n0 4\n1 5\n2 6\n3 7\n0 2\n");
  const std::string plan =
      "budget --json fabric.kind=packet fabric.topology=a.edges fabric.reconfigure_to=b.edges "
      "fabric.switch=passive "
      "fabric.switch_db=2.5 fabric.switch_crosstalk_db=-30 optics.laser_dbm=-16.5 ";
  const Outcome cabled = lightloom(plan + "fabric.radix=3");
  // Insertion, fibre, two passes, detector and reserve.
  BOOST_TEST(cabled.number("budget.loss_db") == 1 + 0.5 * 0.2 + 2 * 2.5 + 0.5 + 3, tolerance(1e-9));
  BOOST_TEST(cabled.number("budget.crosstalk_db") == 10 * std::log10(2e-3), tolerance(1e-9));
  BOOST_TEST(cabled.text("budget.route").ends_with("of b.edges, 500 m through 2 switches"));
  BOOST_TEST(cabled.number("paths.link.loss_db") == 1 + 0.03 * 0.2 + 0.5 + 3, tolerance(1e-9));
  BOOST_TEST(cabled.text("paths.link.route") == "link 0-2 of a.edges, 30 m");
  BOOST_TEST(cabled.exit_status == 1);
  BOOST_TEST((cabled.says("; the worst is link") && cabled.says("fabric.max_passes=1")));

  const Outcome direct = lightloom(plan + "fabric.radix=4 fabric.max_passes=1");
  BOOST_TEST(direct.number("budget.loss_db") == 1 + 0.5 * 0.2 + 2.5 + 0.5 + 3, tolerance(1e-9));
  BOOST_TEST(direct.exit_status == 0);
  check_refused(plan + "fabric.links=electrical", {"needs optical links"});
}

BOOST_AUTO_TEST_CASE(a_passive_switch_regenerates_nothing) {
  const std::string behind_switch =
      one_packet + "fabric.topology=mesh:4 fabric.links=optical fabric.radix=2 fabric.switch=";
  const Outcome passive = run_verified(behind_switch + "passive");
  const Outcome regenerating = run_verified(behind_switch + "regenerating");
  BOOST_TEST(passive.number("hardware.crosspoints") == 2);
  BOOST_TEST(passive.number("energy.parts.crosspoints.dynamic_j") == 0);
  BOOST_TEST(regenerating.number("energy.parts.crosspoints.dynamic_j") == 3 * 256 * 10e-12, tolerance(1e-9));
  BOOST_TEST(passive.number("budget.loss_db") == regenerating.number("budget.loss_db") + 2, tolerance(1e-9));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench

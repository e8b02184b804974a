#include <map>
#include <set>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

namespace {

using namespace lightloom::testbench;

const std::string packet_traffic = "fabric.kind=packet workload.kind=traffic ";
/// Node 0 of a 4 x 4 mesh sends to node 15, through 7 routers.
const std::string corner_to_corner = packet_traffic +
                                     "fabric.topology=mesh:4x4 workload.pattern=bit-complement "
                                     "workload.senders=0 workload.load=1 ";

double corner_latency(const std::string& settings) {
  return run_verified(corner_to_corner + "workload.messages=1 " + settings).number("latency_ns.mean");
}

double corner_throughput(const std::string& settings) {
  return run_verified(corner_to_corner + "workload.load=2 workload.warmup_ns=500 workload.duration_ns=4000 " +
                      settings)
      .number("load.accepted");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(packet_fabric)

BOOST_AUTO_TEST_CASE(one_message_takes_four_cycles_per_router_plus_five) {
  const Outcome outcome = run_verified(corner_to_corner + "workload.messages=1");
  BOOST_TEST(outcome.number("hops") == 7);
  BOOST_TEST(outcome.number("latency_ns.mean") == 4 * 7 + 5);
  BOOST_TEST(outcome.number("latency_ns.serialisation") == 4);
  BOOST_TEST(outcome.number("latency_ns.flight") == 4 * 7 + 1);
  BOOST_TEST(outcome.number("latency_ns.arbitration") == 0);
  BOOST_TEST(outcome.number("latency_ns.queueing") == 0);
  BOOST_TEST(outcome.number("hardware.routers") == 16);
  BOOST_TEST(outcome.text("routing") == "dimension-order");
}

BOOST_AUTO_TEST_CASE(energy_counts_each_bit_in_each_router_and_link, *boost::unit_test::tolerance(1e-9)) {
  const Outcome outcome = run_verified(corner_to_corner +
                                       "workload.messages=1 energy.router_mw=0 energy.router_pj_per_bit=1 "
                                       "energy.wire_pj_per_bit=100");
  BOOST_TEST(outcome.number("energy.pj_per_bit") == 7 * 1.0 + 8 * 100.0);
}

BOOST_AUTO_TEST_CASE(each_parameter_moves_the_latency_as_documented) {
  BOOST_TEST(corner_latency("fabric.router_cycles=1") == 33 - 2 * 7);
  BOOST_TEST(corner_latency("fabric.link_cycles=11") == 33 + 10 * 6);
  BOOST_TEST(corner_latency("fabric.flit_bytes=4") == 33 + 4);
  BOOST_TEST(corner_latency("fabric.clock_mhz=500") == 2 * 33);
  BOOST_TEST(corner_latency("workload.message_bytes=1") == 33 - 3);
  BOOST_TEST(corner_latency("workload.message_bytes=64 fabric.packet_flits=8") == 33 + 4);
  BOOST_TEST(corner_latency("workload.message_bytes=64") == 33 + 4);
}

BOOST_AUTO_TEST_CASE(a_flow_is_limited_by_its_credit_loop, *boost::unit_test::tolerance(0.01)) {
  BOOST_TEST(corner_throughput("") == 1.0);
  BOOST_TEST(corner_throughput("fabric.vcs=1") == 4.0 / 5);
  // A packet takes 4 cycles to reach the next router's switch allocation, and its credit takes 3 to return.
  BOOST_TEST(corner_throughput("fabric.vcs=1 fabric.buffer_flits=4") == 4.0 / 7);
  BOOST_TEST(corner_throughput("fabric.vcs=1 fabric.buffer_flits=4 fabric.credit_cycles=4") == 4.0 / 10);
}

BOOST_AUTO_TEST_CASE(a_flow_shows_only_on_its_own_route) {
  const Outcome outcome = run_verified(corner_to_corner + "workload.messages=1 --trace hops.csv");
  std::set<std::string> used;
  for (const auto& resource : outcome.list("utilisation.resources")) used.insert(resource.text("name"));
  const std::set<std::string> route{"transmitter 0", "link 0 to 1",  "link 1 to 2",   "link 2 to 3",
                                    "link 3 to 7",   "link 7 to 11", "link 11 to 15", "receiver 15"};
  BOOST_TEST(used == route, boost::test_tools::per_element());

  const std::vector<TraceRow> trace = read_trace("hops.csv");
  const std::vector<std::int64_t> routers{0, 1, 2, 3, 7, 11, 15};
  BOOST_TEST_REQUIRE(trace.size() == 6U);
  for (std::size_t hop = 0; hop < trace.size(); ++hop) {
    BOOST_TEST((trace[hop].from == routers[hop] && trace[hop].to == routers[hop + 1]));
    BOOST_TEST(trace[hop].time_ns - trace[0].time_ns == 4.0 * static_cast<double>(hop));
  }
}

BOOST_AUTO_TEST_CASE(a_hotspot_names_its_receiver_and_a_trace_changes_nothing) {
  const std::string hotspot = packet_traffic +
                              "fabric.topology=torus:4x4 workload.pattern=hotspot workload.hotspot_node=5 "
                              "workload.hotspot_fraction=0.5 workload.messages=50 workload.load=0.5";
  const Outcome outcome = run_verified(hotspot);
  BOOST_TEST(outcome.text("utilisation.busiest") == "receiver 5");
  BOOST_TEST(outcome.number("latency_ns.arbitration") > 0);
  BOOST_TEST(outcome.number("latency_ns.queueing") > 0);
  BOOST_TEST((run_verified(hotspot + " --trace hops.csv").out == outcome.out));

  std::map<std::pair<std::int64_t, std::int64_t>, double> last_tail;
  for (const TraceRow& row : read_trace("hops.csv")) {
    const double before = std::exchange(last_tail[{row.from, row.to}], row.time_ns);
    if (before > 0 && row.time_ns - before < 4)
      BOOST_ERROR("two packets overlap at " << row.time_ns << " ns");
  }
}

BOOST_AUTO_TEST_CASE(the_smallest_buffers_drain_at_full_load_on_every_topology_family) {
  write_file("rings.edges", "0 1\n1 2\n2 3\n3 4\n4 5\n5 6\n6 0\n3 7\n7 8\n8 9\n9 10\n10 11\n11 3\n");
  for (const auto& [topology, vcs] :
       std::vector<std::pair<std::string, int>>{{"mesh:1", 1},
                                                {"mesh:3x5", 1},
                                                {"torus:8x4", 2},
                                                {"hypercube:4", 1},
                                                {"fat-tree:4", 1},
                                                {"dragonfly:2x3x1", 2},
                                                {"dragonfly-plus:4", 1},
                                                {"torus:9 fabric.routing=up-down", 1},
                                                {"rings.edges", 1},
                                                {"rings.edges", 2}}) {
    const Outcome outcome = run_verified(fmt::format(
        "{}fabric.topology={} fabric.vcs={} fabric.buffer_flits=4 workload.load=1 workload.messages=200 "
        "workload.message_bytes=41",
        packet_traffic, topology, vcs));
    BOOST_TEST(outcome.number("messages.delivered") == 200 * outcome.number("nodes"), "on " << topology);
  }
}

BOOST_AUTO_TEST_CASE(portable_kernels_run_unchanged) {
  for (const std::string kind :
       {"sum", "all-reduce", "prefix-sum", "broadcast", "permute", "all-to-all", "sort", "shared-memory"}) {
    const Outcome outcome =
        run_verified("fabric.kind=packet fabric.topology=dragonfly:2x2x1 workload.kind=" + kind);
    BOOST_TEST((outcome.number("nodes") == 12 && outcome.number("hops") > 0), kind);
  }
}

BOOST_AUTO_TEST_CASE(damaged_packets_are_sent_again) {
  const Outcome outcome =
      run_verified(packet_traffic + "fabric.topology=mesh:4x4 workload.messages=100 faults.ber=1e-4");
  BOOST_TEST(outcome.number("messages.delivered") == 1600);
  BOOST_TEST(outcome.number("messages.retransmitted") > 0);
  BOOST_TEST(outcome.number("errors.bit_errors") >= outcome.number("messages.retransmitted"));
}

BOOST_AUTO_TEST_CASE(a_bad_network_is_refused_with_its_key_and_line) {
  const std::string on = "run fabric.kind=packet fabric.topology=";
  write_file("typo.edges", "0 1\n1 l\n");
  write_file("apart.edges", "0 1\n2 3\n");
  write_file("skew.csv", "0,1,1\n1,0,1\n0,1,0\n");
  check_refused("run fabric.kind=packet", {"fabric.topology"});
  check_refused(on + "typo.edges", {"fabric.topology", "typo.edges:2"});
  check_refused(on + "apart.edges", {"fabric.topology", "apart.edges", "connected"});
  check_refused(on + "skew.csv", {"fabric.topology", "skew.csv:", "symmetric"});
  check_refused(on + "torus:4x4 fabric.vcs=1", {"fabric.vcs", "deadlock", "fabric.routing=up-down"});
  check_refused(on + "mesh:4x4 fabric.packet_flits=9", {"fabric.packet_flits", "fabric.buffer_flits is 8"});
  check_refused(on + "mesh:200x200 fabric.routing=shortest", {"fabric.routing", "16384"});
  check_refused(on + "mesh:4x4 fabric.radix=4", {"fabric.radix", "no effect"});
}

BOOST_AUTO_TEST_CASE(the_testbench_example_holds_and_a_slower_router_fails_it) {
  const std::string example = source_path("platforms/examples/packet_mesh.toml").string();
  BOOST_TEST(lightloom::testbench::lightloom({"run", example}).exit_status == 0);
  const Outcome slower = lightloom::testbench::lightloom({"run", example, "fabric.vcs=1"});
  BOOST_TEST((slower.exit_status == 1 && slower.says("expect.max_time_ns")));
}

BOOST_AUTO_TEST_SUITE_END()

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(highway_fabric)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

namespace {

const std::string highway_of = "fabric.kind=highway fabric.nodes=";

}  // namespace

BOOST_AUTO_TEST_CASE(the_result_describes_links_and_budget) {
  const Outcome outcome = run_verified(highway_of + "64 workload.kind=broadcast");
  BOOST_TEST(outcome.number("link.bandwidth_gbps") == 98.4, tolerance(5e-4));
  BOOST_TEST(outcome.number("link.allocated_gbps") == 98.2, tolerance(5e-4));
  BOOST_TEST(outcome.number("link.latency_ns") == 126.74, tolerance(1e-4));
  BOOST_TEST(outcome.number("budget.loss_db") == 32 * 0.22276 + 4.5, tolerance(1e-4));
  BOOST_TEST(outcome.flag("budget.closes"));
  BOOST_TEST(outcome.number("hardware.transmitters") <= 64 * 16384);
  BOOST_TEST(outcome.text("scenario.node.cost_table") == "pc");
}

BOOST_AUTO_TEST_CASE(a_bus_that_is_too_long_is_refused) {
  const std::string small_job = " workload.kind=broadcast";
  BOOST_TEST(run_verified(highway_of + "235" + small_job).number("link.latency_ns") == 412, tolerance(1e-3));
  // The transceiver count is twice the sum of ceil(0.95^-i), for i from 1 to 118.
  check_refused("run " + highway_of + "236", {"fabric.nodes = 236", "17092 transceivers", "16384"});
  BOOST_TEST(run_verified(highway_of + "261 fabric.min_link_gbps=0.5" + small_job).flag("budget.closes"));
  check_refused("run " + highway_of + "262 fabric.min_link_gbps=0.5", {"transceivers"});
  BOOST_TEST(run_verified(highway_of + "236 fabric.buses=2" + small_job).number("link.allocated_gbps") > 1.9);
}

BOOST_AUTO_TEST_CASE(bad_hardware_is_refused) {
  check_refused("run " + highway_of + "8 fabric.buffer_bytes=4111", {"fabric.buffer_bytes", "4112"});
  check_refused("run " + highway_of + "8 fabric.transceivers=6", {"transceivers"});
  check_refused("run " + highway_of + "1024 fabric.relay_efficiency=0.5", {"transceivers"});
  check_refused("run " + highway_of + "8 optics.fibre_index=1.5", {"optics.fibre_index", "not used"});
}

BOOST_AUTO_TEST_CASE(one_messages_latency_adds_up) {
  // 117 + 8 bytes take 1000 ns on the uplink, 250 ns on the 4 Gb/s link and 1000 ns on the downlink. The
  // flight over 30 m takes 100.07 ns.
  const Outcome outcome =
      run_verified(highway_of +
                   "2 fabric.transceivers=8 fabric.relay_efficiency=1 fabric.spacing_m=30 "
                   "workload.kind=traffic workload.pattern=bit-complement workload.messages=1 "
                   "workload.message_bytes=117");
  BOOST_TEST(outcome.number("latency_ns.serialisation") == 2250, tolerance(1e-9));
  BOOST_TEST(outcome.number("latency_ns.flight") == 20'120.07, tolerance(1e-6));
  BOOST_TEST(outcome.number("latency_ns.mean") == 22'370.07, tolerance(1e-6));
  BOOST_TEST(outcome.number("hops") == 2);
}

BOOST_AUTO_TEST_CASE(flight_time_follows_the_shorter_direction) {
  run_verified(highway_of + "8 fabric.spacing_m=2997.92458 workload.kind=all-to-all --trace hops.csv");
  const std::vector<TraceRow> trace = read_trace("hops.csv");
  BOOST_TEST_REQUIRE(trace.size() == 56U);
  // Each relay adds 10 us, as does the host link. All other delays add up to less than 10 us.
  for (const TraceRow& row : trace) {
    const std::int64_t apart = std::abs(row.from - row.to);
    BOOST_TEST(static_cast<std::int64_t>(row.time_ns / 10'000) == 1 + std::min(apart, 8 - apart));
  }
}

BOOST_AUTO_TEST_CASE(the_host_link_limits_the_load) {
  const std::string traffic =
      "8 workload.kind=traffic workload.pattern=bit-complement workload.message_bytes=992 "
      "workload.warmup_ns=2e5 workload.duration_ns=4e6 workload.load=";
  BOOST_TEST(run(highway_of + traffic + "0.5").number("load.accepted") == 0.5, tolerance(0.06));
  const Outcome overloaded = run(highway_of + traffic + "2");
  BOOST_TEST(overloaded.text("status") == "saturated");
  BOOST_TEST(overloaded.number("load.accepted") == 0.992, tolerance(0.005));
}

BOOST_AUTO_TEST_CASE(the_clusters_hosts_share_one_switch) {
  const Outcome outcome =
      run("fabric.kind=cluster fabric.nodes=8 workload.kind=traffic workload.message_bytes=992 "
          "workload.warmup_ns=2e5 workload.duration_ns=4e6 workload.load=0.5");
  BOOST_TEST(outcome.number("load.accepted") == 0.992 * 1.3 / 8, tolerance(0.005));
  BOOST_TEST(outcome.text("utilisation.busiest") == "switch");
}

BOOST_AUTO_TEST_CASE(every_portable_workload_runs) {
  for (const std::string kind : {"sum", "all-reduce", "prefix-sum", "broadcast", "permute", "all-to-all"}) {
    for (const std::string fabric : {"highway", "cluster"})
      run_verified(
          std::string("fabric.nodes=13 fabric.kind=").append(fabric).append(" workload.kind=").append(kind));
  }
}

BOOST_AUTO_TEST_CASE(low_power_corrupts_packets_and_retries_recover_them) {
  const std::string sort = "64 workload.kind=sort workload.items=50000 workload.format=int16 ";
  BOOST_TEST(run_verified(highway_of + sort).number("errors.bit_errors") == 0);
  for (const std::string fault : {"optics.laser_dbm=-21.5", "faults.ber=1e-4"}) {
    const Outcome outcome = run_verified(std::string(highway_of).append(sort).append(fault));
    BOOST_TEST(outcome.number("errors.bit_errors") > 0);
    BOOST_TEST(outcome.number("messages.retransmitted") > 0);
  }
}

BOOST_AUTO_TEST_SUITE_END()

#include <array>
#include <cmath>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

namespace lightloom::testbench {

BOOST_AUTO_TEST_SUITE(recovery)

struct FailingFabric {
  std::string settings;
  std::string bypassed;  ///< A part that traffic can go around, if there is one.
  std::string vital;     ///< A part without which node 1 cannot reach node 0.
};

const std::vector<FailingFabric> failing_fabrics{
    {"fabric.kind=packet fabric.topology=mesh:2x2 fabric.links=optical", "link:0-1", "laser:1"},
    {"fabric.kind=pops fabric.d=2 fabric.g=3", "coupler:0-1", "laser:1"},
    {"fabric.kind=pops fabric.d=2 fabric.g=3 fabric.access=tdma", "coupler:0-0", "laser:1"},
    {"fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2", "link:0-1", "laser:1"},
    {"fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2 fabric.access=reservation",
     "link:0-1", "coupler:0"},
    {"fabric.kind=sparse-torus fabric.side=4 fabric.dims=2", "link:0-1", "router:0"},
    {"fabric.kind=highway fabric.nodes=3 fabric.host_latency_ns=100", "link:0-1", "laser:1"},
    {"fabric.kind=cluster fabric.nodes=3 fabric.latency_ns=100 fabric.switch_gbps=10", "", "link:1"},
    {"fabric.kind=link", "", "link:0-1"}};

const std::string scripted_batch =
    " faults.script=f.csv workload.kind=traffic workload.load=0.1 workload.messages=100 ";

BOOST_AUTO_TEST_CASE(every_fabric_retries_and_goes_around_a_failure) {
  for (const FailingFabric& fabric : failing_fabrics) {
    if (fabric.bypassed.empty()) continue;
    BOOST_TEST_INFO_SCOPE(fabric.settings);
    write_file("f.csv", "20000,fail," + fabric.bypassed);
    const Outcome outcome = run_verified(fabric.settings + scripted_batch + "faults.detection_ns=30000");
    BOOST_TEST(outcome.text("status") == "ok");
    BOOST_TEST(outcome.number("messages.delivered") == 100 * outcome.number("nodes"));
    BOOST_TEST(outcome.number("faults.lost_packets") > 0);
    BOOST_TEST(outcome.number("messages.retransmitted") == outcome.number("faults.lost_packets"));
    BOOST_TEST(outcome.number("faults.recovery_ns") > 30000);
    BOOST_TEST(20000 + outcome.number("faults.recovery_ns") <= outcome.number("time_ns"));
  }
}

BOOST_AUTO_TEST_CASE(with_no_path_a_run_stops_drops_or_outlasts_the_outage) {
  for (const FailingFabric& fabric : failing_fabrics) {
    BOOST_TEST_INFO_SCOPE(fabric.settings);
    write_file("f.csv", "20000,fail," + fabric.vital);
    const Outcome stopped = run(fabric.settings + scripted_batch);
    BOOST_TEST(stopped.text("status") == "link-down");
    BOOST_TEST(stopped.exit_status == 1);

    const Outcome dropping = run_verified(fabric.settings + scripted_batch + "faults.unreachable=drop");
    BOOST_TEST(dropping.text("status") == "degraded");
    BOOST_TEST(dropping.number("messages.dropped") > 0);
    BOOST_TEST(dropping.number("messages.delivered") + dropping.number("messages.dropped") ==
               100 * dropping.number("nodes"));

    write_file("f.csv", fmt::format("20000,fail,{0}\n30000,repair,{0}", fabric.vital));
    const Outcome repaired = run_verified(fabric.settings + scripted_batch);
    BOOST_TEST(repaired.number("messages.delivered") == 100 * repaired.number("nodes"));
    BOOST_TEST(repaired.number("messages.retransmitted") > 0);
  }
}

BOOST_AUTO_TEST_CASE(a_failed_link_carries_nothing_until_it_is_repaired) {
  write_file("f.csv", "1000,fail,link:5-6\n3000,repair,link:5-6\n");
  run_verified(
      "fabric.kind=packet fabric.topology=mesh:4x4 faults.script=f.csv faults.detection_ns=500 "
      "workload.kind=traffic "
      "workload.load=0.2 workload.messages=300 --trace hops.csv");
  std::array<int, 3> crossings{};
  for (const TraceRow& row : read_trace("hops.csv")) {
    if (std::min(row.from, row.to) == 5 && std::max(row.from, row.to) == 6)
      ++crossings.at(row.time_ns < 1000 ? 0 : row.time_ns < 3500 ? 1 : 2);
  }
  BOOST_TEST((crossings[0] > 50 && crossings[2] > 50));
  BOOST_TEST(crossings[1] == 0);
}

BOOST_AUTO_TEST_CASE(exactly_the_messages_of_a_dead_router_are_dropped) {
  // Node 3 can neither send nor receive, so its messages and those of node 2 are dropped.
  write_file("f.csv", "0,fail,router:3\n");
  const std::string ring =
      "fabric.kind=packet fabric.topology=torus:6 faults.script=f.csv faults.unreachable=drop ";
  BOOST_TEST(run_verified(ring + "workload.kind=traffic workload.pattern=neighbour workload.messages=40")
                 .number("messages.dropped") == 80);

  write_file("m.csv", "id,time_ns,source,destination,bytes,after\n1,0,2,3,100,\n2,0,2,4,100,1\n");
  const Outcome replay =
      run_verified(ring + "workload.kind=replay workload.input=m.csv --record r.csv --timeline t.json");
  BOOST_TEST(replay.text("status") == "degraded");
  BOOST_TEST(replay.number("messages.delivered") == 1);

  for (const char* kernel : {"workload.kind=sum", "workload.kind=sort"})
    BOOST_TEST(run(ring + kernel).text("status") == "link-down");
}

BOOST_AUTO_TEST_CASE(a_sum_verifies_though_a_link_fails_in_the_middle_of_it) {
  for (const auto& [fabric, target] :
       {std::pair("fabric.kind=packet fabric.topology=torus:4x4", "link:0-4"),
        std::pair("fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2", "link:0-1"),
        std::pair("fabric.kind=pops fabric.d=4 fabric.g=4 workload.algorithm=tree", "coupler:0-1")}) {
    const std::string sum = std::string(fabric) + " workload.kind=sum workload.problems=12 workload.output=";
    const double middle = run_verified(sum + "clean.csv").number("time_ns") / 2;
    write_file("f.csv", fmt::format("{},fail,{}", middle, target));
    const Outcome outcome =
        run_verified(fmt::format("{}failed.csv faults.script=f.csv faults.detection_ns={}", sum, middle));
    BOOST_TEST(outcome.number("faults.lost_packets") > 0, fabric);
    BOOST_TEST(read_file("failed.csv") == read_file("clean.csv"));
  }
}

BOOST_AUTO_TEST_CASE(pops_relays_through_another_group) {
  write_file("f.csv", "0,fail,coupler:2-0\n");
  write_file("m.csv", "time_ns,source,destination,bytes\n5000,0,5,8\n5000,5,0,8\n");
  const Outcome outcome = run_verified(
      "fabric.kind=pops fabric.d=2 fabric.g=3 faults.script=f.csv workload.kind=replay "
      "workload.input=m.csv --trace hops.csv");
  BOOST_TEST(outcome.number("faults.relayed_packets") == 1);
  std::vector<TraceRow> hops = read_trace("hops.csv");
  std::erase_if(hops, [](const TraceRow& row) { return row.from == 5; });
  BOOST_TEST_REQUIRE(hops.size() == 2U);
  BOOST_TEST((hops[0].to / 2 == 1 && hops[1].from == hops[0].to && hops[1].to == 5));
}

BOOST_AUTO_TEST_CASE(a_fixed_schedule_reports_the_slot_that_it_lost) {
  for (const char* fabric :
       {"fabric.kind=pops fabric.d=2 fabric.g=2", "fabric.kind=sparse-torus fabric.side=4 fabric.dims=2"}) {
    const std::string exchange = std::string(fabric) + " workload.kind=all-to-all ";
    run_verified(exchange + "--trace hops.csv");
    const bool is_pops = exchange.find("pops") != std::string::npos;
    const std::vector<TraceRow> trace = read_trace("hops.csv");
    // Node 0 is at position 0 of the torus.
    const auto first = std::ranges::find_if(
        trace, [&](const TraceRow& row) { return row.from == 0 && row.to == (is_pops ? 2 : 1); });
    BOOST_TEST_REQUIRE((first != trace.end()));
    write_file("f.csv", fmt::format("{},fail,{}", first->time_ns - 1, is_pops ? "coupler:1-0" : "link:0-1"));
    const Outcome outcome = run(exchange + "faults.script=f.csv");
    BOOST_TEST(outcome.text("status") == "link-down");
    BOOST_TEST(outcome.says(fmt::format("slot {}: the frame from node 0 is lost", first->slot)), outcome.out);
  }
}

BOOST_AUTO_TEST_CASE(a_degraded_laser_has_the_errors_of_a_weaker_one) {
  write_file("f.csv", "0,degrade,laser:0,6\n");
  for (const char* fabric :
       {"fabric.kind=link", "fabric.kind=pops fabric.d=1 fabric.g=2", "fabric.kind=highway fabric.nodes=2",
        "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=1 fabric.cols=1",
        "fabric.kind=sparse-torus fabric.side=2 fabric.dims=2",
        "fabric.kind=packet fabric.topology=mesh:2 fabric.links=optical"}) {
    const Outcome weak =
        lightloom(fmt::format("budget --json {} optics.laser_dbm=auto optics.target_ber=1e-4", fabric));
    const Outcome outcome = run_verified(
        fmt::format("{} optics.laser_dbm={} faults.script=f.csv workload.kind=traffic workload.senders=0 "
                    "workload.pattern=neighbour workload.messages=6000",
                    fabric, weak.number("budget.laser_dbm") + 6));
    const double expected = weak.number("budget.ber") * outcome.number("errors.bits");
    BOOST_TEST(std::abs(outcome.number("errors.bit_errors") - expected) < 4 * std::sqrt(expected), fabric);
    BOOST_TEST(expected > 100);
  }
}

BOOST_AUTO_TEST_CASE(a_sweep_passes_degraded_points) {
  write_file("f.csv", "0,fail,router:3\n");
  const Outcome sweep = lightloom(
      "sweep fabric.kind=packet fabric.topology=torus:6 faults.script=f.csv faults.unreachable=drop "
      "workload.kind=traffic workload.messages=5 --vary faults.detection_ns=10,100 --out s");
  BOOST_TEST(sweep.exit_status == 0);
  BOOST_TEST(sweep.says("degraded"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench

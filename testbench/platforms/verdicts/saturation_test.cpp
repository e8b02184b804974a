#include <cmath>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(saturation)

using namespace lightloom::testbench;

Outcome traffic(const std::string& settings) { return run("workload.kind=traffic " + settings); }

/// Runs `sweep --saturation` in the folder "knee", and returns the records in the order of their points.
std::vector<Outcome> knees_of(const std::string& arguments, std::size_t points = 1) {
  const Outcome sweep =
      lightloom::testbench::lightloom("sweep --saturation --out knee workload.kind=traffic " + arguments);
  BOOST_REQUIRE_MESSAGE(sweep.exit_status == 0, sweep.out << sweep.err);
  std::vector<Outcome> records(points);
  for (std::size_t point = 0; point < points; ++point)
    records[point].json = lightloom::report::from_json(read_file(fmt::format("knee/runs/{}.json", point)));
  return records;
}

const std::string hot_pops =
    "fabric.kind=pops fabric.d=16 fabric.g=16 workload.pattern=hotspot workload.hotspot_fraction=0.02 ";
const std::string fast_highway = "fabric.kind=highway fabric.nodes=16 fabric.host_gbps=100 ";

BOOST_AUTO_TEST_CASE(automatic_windows_adapt_to_a_long_latency) {
  const Outcome idle = traffic(fast_highway + "workload.load=0.001");
  BOOST_TEST(idle.text("status") == "ok");
  BOOST_CHECK_CLOSE(idle.number("load.accepted"), 0.001, 4);
  BOOST_TEST(idle.number("scenario.workload.warmup_ns") > 2 * 20'000);
  BOOST_TEST(idle.list("warnings").empty());
}

BOOST_AUTO_TEST_CASE(the_resolved_windows_repeat_the_run) {
  const std::string settings = fast_highway + "workload.load=0.001";
  const Outcome adapted = traffic(settings);
  std::string fixed = settings;
  for (const std::string key : {"warmup_ns", "duration_ns", "drain_ns"})
    fixed += fmt::format(" workload.{}={}", key, adapted.number("scenario.workload." + key));
  BOOST_TEST(traffic(fixed).out == adapted.out);
}

BOOST_AUTO_TEST_CASE(a_window_too_short_to_judge_gets_a_warning_and_no_verdict) {
  const Outcome brief =
      traffic(fast_highway +
              "workload.load=0.005 workload.warmup_ns=0 workload.duration_ns=9000 workload.drain_ns=0");
  BOOST_TEST(brief.text("status") == "ok");
  BOOST_TEST(brief.warns("too short"));
  BOOST_TEST(!brief.flag("verified"));
}

BOOST_AUTO_TEST_CASE(at_scale_automatic_windows_are_bounded_in_cost) {
  const Outcome large = traffic("fabric.kind=packet fabric.topology=mesh:4x4 workload.message_bytes=1048576");
  BOOST_TEST(large.text("status") == "ok");
  BOOST_TEST(large.number("messages.delivered_bytes") / 32 < 4e6);
  BOOST_TEST(large.warns("lengthen workload.duration_ns"));
  // The window of 32 packets covers the round trip, which is at most 16 packet times.
  BOOST_TEST(large.text("bottleneck.kind") == "none");
}

// A slot of 177.8 ns carries 128 ns of payload, and node 0 receives 256 x (0.02 + 0.98 / 256) times one
// node's load.
BOOST_AUTO_TEST_CASE(one_overloaded_destination_saturates_the_run) {
  const Outcome hot = traffic(hot_pops + "workload.load=0.14");
  BOOST_TEST(hot.text("status") == "saturated");
  BOOST_TEST(hot.text("bottleneck.name") == "receiver 0");
  BOOST_TEST(traffic(hot_pops + "workload.load=0.11").text("status") == "ok");
}

BOOST_AUTO_TEST_CASE(at_scale_the_search_finds_the_hotspots_knee) {
  const Outcome knee = knees_of(hot_pops).front();
  BOOST_CHECK_CLOSE(knee.number("saturation.load"), 128 / 177.79 / 6.1, 5);
  BOOST_TEST(knee.text("saturation.bottleneck.name") == "receiver 0");
}

// 256 unacknowledged messages of 256 bits per round trip of 40.1 us give 1.63 Gb/s, whatever the link rate.
BOOST_AUTO_TEST_CASE(at_scale_faster_links_do_not_lower_the_knee_and_its_limit_is_named) {
  for (const Outcome& knee :
       knees_of("fabric.kind=highway fabric.nodes=16 --vary fabric.host_gbps=10,25,40,100", 4)) {
    BOOST_CHECK_CLOSE(knee.number("saturation.load_gbps"), 1.63, 1.5);
    BOOST_TEST(knee.text("saturation.bottleneck.name") == "messages.queue");
    BOOST_TEST(knee.warns("messages.queue"));
  }
}

BOOST_AUTO_TEST_CASE(a_pause_to_reconfigure_is_not_saturation) {
  const std::string changing =
      "fabric.kind=packet fabric.topology=hypercube:4 fabric.reconfigure_to=torus:4x4 ";
  for (const char* pause :
       {"fabric.reconfigure_at_ns=19500", "fabric.reconfigure_at_ns=19500 workload.duration_ns=15000",
        "fabric.reconfigure_at_ns=9000 fabric.crosspoint_reconfigure_ns=10000",
        "fabric.reconfigure_at_ns=4000 fabric.crosspoint_reconfigure_ns=100000"}) {
    const Outcome paused = traffic(changing + "workload.load=0.05 " + pause);
    BOOST_TEST(paused.text("status") == "ok", pause);
    BOOST_TEST(paused.warns("paused"), pause);
    BOOST_TEST(paused.number("messages.pending") == 0, pause);
  }
  BOOST_TEST(traffic(changing + "workload.load=1.2 fabric.reconfigure_at_ns=19500").text("status") ==
             "saturated");
}

BOOST_AUTO_TEST_CASE(a_node_can_be_kept_from_addressing_itself) {
  const std::string torus =
      "fabric.kind=sparse-torus fabric.side=4 fabric.dims=4 fabric.slot_bytes=256 "
      "workload.message_bytes=256 workload.pattern=transpose workload.load=0.8 ";
  const Outcome with_self = traffic(torus);
  BOOST_TEST(with_self.number("load.accepted_self") > with_self.number("load.accepted") / 2);
  BOOST_TEST(with_self.warns("workload.self_traffic=false"));

  // Each pair has one slot in 24, which carries 1024 ns of payload.
  const Outcome without = traffic(torus + "workload.self_traffic=false");
  BOOST_TEST(without.number("load.accepted_self") == 0);
  BOOST_CHECK_CLOSE(without.number("load.accepted"), 1024 / (24 * without.number("slot_ns.total")), 2);
  BOOST_CHECK_CLOSE(without.number("load.offered"), 0.8, 2);
  BOOST_TEST(without.text("bottleneck.name") == "timetable slots");

  // Four of the 16 nodes are on the diagonal, and send nothing in the second phase.
  const std::string batch =
      "fabric.kind=pops fabric.d=4 fabric.g=4 workload.self_traffic=false workload.messages=10 ";
  const Outcome phases = traffic(batch + "workload.pattern=uniform,transpose");
  BOOST_TEST(phases.number("messages.delivered") == 160 + 120);
  BOOST_TEST(phases.number("load.accepted_self") == 0);
  check_refused("run workload.kind=traffic " + batch + "workload.pattern=transpose workload.senders=0,5",
                {"only itself"});
}

BOOST_AUTO_TEST_CASE(latency_is_given_both_to_arrival_and_in_order) {
  const std::string lossy =
      "fabric.kind=packet fabric.topology=mesh:4x4 workload.kind=traffic workload.pattern=neighbour "
      "workload.load=0.5 workload.messages=1000 ";
  const Outcome outcome = run(lossy + "faults.ber=1e-4");
  BOOST_CHECK_CLOSE(outcome.number("latency_ns.mean"), 20.7, 0.5);
  BOOST_CHECK_CLOSE(outcome.number("latency_ns.in_order.mean"), 26.9, 0.5);
  BOOST_TEST(
      lightloom::testbench::lightloom("run " + lossy + "faults.ber=1e-4").says("in order  mean 26.9 ns"));
}

// BookSim's tornado pattern moves 3 steps in each dimension, and its neighbour pattern moves 1.
BOOST_AUTO_TEST_CASE(the_grid_patterns_act_in_each_dimension) {
  const auto routers_per_packet = [](const std::string& settings) {
    const Outcome outcome = traffic("fabric.kind=packet workload.messages=10 " + settings);
    return outcome.number("hops") / outcome.number("messages.delivered");
  };
  BOOST_TEST(routers_per_packet("fabric.topology=torus:8x8 workload.pattern=grid-tornado") == 7);
  BOOST_TEST(routers_per_packet("fabric.topology=torus:8x8 workload.pattern=grid-neighbor") == 3);
  BOOST_TEST(routers_per_packet("fabric.topology=torus:5x8x3 workload.pattern=grid-tornado") ==
             1 + 2 + 3 + 1);
  BOOST_TEST(routers_per_packet("fabric.topology=torus:8x8 workload.pattern=tornado") == 5.875);

  const std::string pops =
      "run fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=traffic workload.pattern=grid-neighbour ";
  BOOST_TEST(lightloom::testbench::lightloom(pops + "workload.grid=4x4").exit_status == 0);
  check_refused(pops, {"workload.grid is missing"});
  check_refused(pops + "workload.grid=3x5", {"workload.grid", "16 nodes"});
}

BOOST_AUTO_TEST_SUITE_END()

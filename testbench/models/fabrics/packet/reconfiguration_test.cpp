#include <bit>
#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

namespace {

using namespace lightloom::testbench;

const std::string cube_to_torus =
    "fabric.kind=packet workload.kind=traffic fabric.topology=hypercube:4 fabric.reconfigure_to=torus:4x4 ";

bool cube_has(const TraceRow& row) { return std::has_single_bit(static_cast<unsigned>(row.from ^ row.to)); }

bool torus_has(const TraceRow& row) {
  const auto apart = [](std::int64_t one, std::int64_t other) {
    return std::min((one - other + 4) % 4, (other - one + 4) % 4);
  };
  return apart(row.from % 4, row.to % 4) + apart(row.from / 4, row.to / 4) == 1;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(reconfiguration)

BOOST_AUTO_TEST_CASE(packets_use_one_topology_then_none_then_the_other) {
  const Outcome outcome =
      run_verified(cube_to_torus +
                   "fabric.radix=4 fabric.reconfigure_at_ns=300 workload.load=0.9 "
                   "fabric.crosspoint_reconfigure_ns=250 workload.messages=200 --trace hops.csv");
  BOOST_TEST(outcome.number("hardware.crosspoints") == 4);
  BOOST_TEST(outcome.number("messages.delivered") == 3200);
  BOOST_TEST(outcome.number("messages.retransmitted") == 0);
  const double drain = outcome.number("reconfiguration.drain_ns");
  BOOST_TEST(drain > 0);
  BOOST_TEST(outcome.number("reconfiguration.downtime_ns") == drain + 250);

  std::map<std::int64_t, std::int64_t> router_of;
  double before = 0;
  double switched = 0;
  const std::vector<TraceRow> trace = read_trace("hops.csv");
  for (const TraceRow& row : trace) {
    const bool early = row.time_ns <= 300 + drain;
    if (early ? !cube_has(row) : !torus_has(row) || row.time_ns < 300 + drain + 250)
      BOOST_ERROR("no link leads from " << row.from << " to " << row.to << " at " << row.time_ns << " ns");
    if (std::exchange(router_of.try_emplace(row.packet, row.from).first->second, row.to) != row.from)
      BOOST_ERROR("packet " << row.packet << " is in two places");
    before += early ? 1 : 0;
    switched += cube_has(row) && torus_has(row) ? 0 : 1;
  }
  BOOST_TEST((before > 1000 && before + 1000 < static_cast<double>(trace.size())));
  BOOST_TEST(outcome.number("hops") == static_cast<double>(trace.size()) + 3200);
  BOOST_TEST(outcome.number("reconfiguration.crossings") == switched);
}

BOOST_AUTO_TEST_CASE(links_that_stay_keep_flowing_if_only_the_others_pause) {
  const Outcome outcome = run_verified(cube_to_torus +
                                       "fabric.radix=3 fabric.reconfigure_at_ns=1000 "
                                       "fabric.reconfigure_pause=links fabric.crosspoint_reconfigure_ns=1000 "
                                       "workload.load=0.3 workload.messages=250 --trace hops.csv");
  BOOST_TEST(outcome.number("messages.delivered") == 4000);
  BOOST_TEST(outcome.number("messages.retransmitted") == 0);
  const lightloom::scenario::Value& change = outcome.list("reconfiguration.changes").at(0);
  BOOST_TEST(change.number("paused_links").value() == 16);
  BOOST_TEST(change.number("held_packets").value() > 0);
  const double drained = 1000 + outcome.number("reconfiguration.drain_ns");
  std::map<int, int> hops_per_100_ns;
  for (const TraceRow& row : read_trace("hops.csv")) {
    if ((row.time_ns > drained && !torus_has(row)) || (row.time_ns < drained + 1000 && !cube_has(row)))
      BOOST_ERROR("no link leads from " << row.from << " to " << row.to << " at " << row.time_ns << " ns");
    ++hops_per_100_ns[static_cast<int>(row.time_ns / 100)];
  }
  // The links that stay form rings of four, so a quarter of the 120 packets per 100 ns cross one link on
  // average.
  for (int interval = 11; interval < 20; ++interval) BOOST_TEST(hops_per_100_ns[interval] > 12);
}

BOOST_AUTO_TEST_CASE(relabelling_runs_the_plan_of_synth) {
  for (const std::string later : {"torus:4x4", "mesh:2x8"}) {
    const Outcome plan =
        lightloom::testbench::lightloom("synth hypercube:4 " + later + " --radix 4 --relabel --json");
    const Outcome outcome = run_verified(
        "fabric.kind=packet workload.kind=traffic fabric.topology=hypercube:4 fabric.radix=4 "
        "fabric.relabel=true fabric.reconfigure_at_ns=200 workload.load=0.5 workload.messages=100 "
        "fabric.reconfigure_to=" +
        later);
    BOOST_TEST(outcome.number("reconfiguration.count") == 1);
    BOOST_TEST(outcome.number("hardware.crosspoints") == plan.number("switch_count"));
    BOOST_TEST((outcome.field("reconfiguration.renumbering") == plan.field("renumbering")));
    if (later == "torus:4x4") BOOST_TEST(outcome.number("reconfiguration.switching_ns") == 0);
  }
}

BOOST_AUTO_TEST_CASE(only_switched_links_add_the_crosspoint_latency) {
  // The hypercube routes 0 to 15 via 1, 3 and 7. The torus lacks the links from 1 to 3 and from 7 to 15.
  const Outcome outcome = run_verified(cube_to_torus +
                                       "fabric.radix=16 fabric.reconfigure_at_ns=9000 "
                                       "fabric.crosspoint_latency_ns=9.5 workload.senders=0 workload.load=1 "
                                       "workload.pattern=bit-complement workload.messages=1");
  BOOST_TEST(outcome.number("reconfiguration.crossings") == 2);
  BOOST_TEST(outcome.number("latency_ns.mean") == 4 * 5 + 5 + 2 * 10);
  BOOST_TEST(outcome.number("reconfiguration.count") == 0);
  BOOST_TEST(outcome.number("time_ns") < 9000);
}

BOOST_AUTO_TEST_CASE(many_changes_under_overload_lose_nothing) {
  struct Case {
    std::string first;
    std::string later;
    int radix;
  };
  for (const Case& tried :
       {Case{"hypercube:4", "torus:4x4,mesh:4x4,hypercube:4,mesh:4x4", 16},
        Case{"hypercube:4", "torus:4x4,hypercube:4,torus:4x4,hypercube:4", 3},
        Case{"torus:16", "hypercube:4,torus:16,hypercube:4,torus:16", 2},
        Case{"fat-tree:4", "dragonfly-plus:4,fat-tree:4,dragonfly-plus:4,fat-tree:4", 5}}) {
    BOOST_TEST_CONTEXT(tried.first << " to " << tried.later) {
      const Outcome outcome = run_verified(fmt::format(
          "fabric.kind=packet fabric.topology={} fabric.reconfigure_to={} fabric.radix={} fabric.vcs=2 "
          "fabric.buffer_flits=4 fabric.reconfigure_at_ns=100,101,700,1200.5 fabric.crosspoint_latency_ns=20 "
          "fabric.crosspoint_reconfigure_ns=30 workload.kind=traffic workload.load=2 workload.messages=300",
          tried.first, tried.later, tried.radix));
      BOOST_TEST(outcome.number("reconfiguration.count") == 4);
      BOOST_TEST(outcome.number("reconfiguration.switching_ns") == 4 * 30);
      BOOST_TEST(outcome.number("messages.delivered") == 16 * 300);
      BOOST_TEST(outcome.number("messages.retransmitted") == 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_sees_only_a_pause) {
  const std::string exchange = "fabric.kind=packet workload.kind=all-to-all fabric.topology=hypercube:4";
  const double undisturbed = run_verified(exchange).number("time_ns");
  const Outcome outcome = run_verified(fmt::format(
      "{} fabric.reconfigure_to=torus:4x4 fabric.reconfigure_at_ns={} fabric.crosspoint_reconfigure_ns=1e6",
      exchange, undisturbed / 4));
  BOOST_TEST(outcome.number("time_ns") > 1e6);
  BOOST_TEST(outcome.number("reconfiguration.switching_ns") == 1e6);
}

BOOST_AUTO_TEST_CASE(the_two_phase_example_beats_both_fixed_topologies) {
  const Outcome changing = lightloom::testbench::lightloom(
      {"run", source_path("platforms/examples/packet_two_phases.toml").string(), "--json"});
  BOOST_TEST_REQUIRE((changing.exit_status == 0 && changing.flag("verified")));
  BOOST_TEST(changing.number("reconfiguration.count") == 1);
  for (const char* topology : {"torus:4x4", "hypercube:4"}) {
    const Outcome fixed = run_verified(
        fmt::format("fabric.kind=packet fabric.topology={} workload.kind=traffic workload.load=1 "
                    "workload.pattern=transpose,shuffle workload.messages={}",
                    topology, changing.number("scenario.workload.messages")));
    BOOST_TEST(fixed.number("messages.delivered") == changing.number("messages.delivered"));
    BOOST_TEST(changing.number("time_ns") < 0.95 * fixed.number("time_ns"), "against " << topology);
  }
}

BOOST_AUTO_TEST_CASE(an_impossible_change_is_refused_with_its_key_and_line) {
  const std::string to = "run fabric.kind=packet fabric.topology=mesh:2x2 fabric.reconfigure_to=";
  write_file("apart.edges", "0 1\n2 3\n");
  write_file("change.toml",
             "[fabric]\nkind = 'packet'\ntopology = 'mesh:2x2'\nreconfigure_to = ['mesh:3x3']\n"
             "reconfigure_at_ns = [5]\n");
  check_refused("run change.toml", {"change.toml:4", "mesh:2x2", "mesh:3x3", "9"});
  check_refused(to + "apart.edges fabric.reconfigure_at_ns=5", {"fabric.reconfigure_to", "connected"});
  check_refused(to + "mesh:4", {"fabric.reconfigure_at_ns is missing"});
  check_refused(to + "mesh:4 fabric.reconfigure_at_ns=5,6", {"fabric.reconfigure_at_ns", "each of the 1"});
  check_refused(to + "mesh:4 fabric.reconfigure_at_ns=soon", {"\"soon\" is not a number"});
  check_refused(to + "mesh:4,mesh:2x2 fabric.reconfigure_at_ns=6,5", {"must increase"});
  check_refused(to + "mesh:2x2 fabric.reconfigure_at_ns=5", {"already mesh:2x2"});
  check_refused(to + "torus:4 fabric.reconfigure_at_ns=5 fabric.vcs=1", {"fabric.vcs", "torus:4"});
  check_refused("run fabric.kind=packet fabric.topology=mesh:4 fabric.reconfigure_at_ns=5",
                {"needs fabric.reconfigure_to"});
  check_refused(
      "run fabric.kind=packet fabric.topology=fat-tree:4 fabric.reconfigure_to=mesh:4x5 "
      "fabric.reconfigure_at_ns=5",
      {"router 0", "processors", "mesh:4x5"});
}

BOOST_AUTO_TEST_SUITE_END()

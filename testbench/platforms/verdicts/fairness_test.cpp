#include <algorithm>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(fairness)

using namespace lightloom::testbench;

/// Replays `rows`. Only those whose last column, `measured`, is 1 count towards the latency.
Outcome replay(const std::string& fabric, const std::string& rows) {
  write_file("flows.csv", "time_ns,source,destination,bytes,measured\n" + rows);
  return run_verified(fabric + " workload.kind=replay workload.input=flows.csv");
}

BOOST_AUTO_TEST_CASE(scopins_reservation_serves_a_short_message_within_a_few_packets) {
  constexpr double packet_ns = 1069;
  for (const auto& [large, small] : {std::pair{12, 1}, {1, 12}, {4, 8}, {2, 3}}) {
    const Outcome outcome = replay(
        "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2 fabric.access=reservation",
        fmt::format("0,{},0,2560000,0\n5000,{},0,8,1\n", large, small));
    BOOST_TEST(outcome.number("latency_ns.max") < 6 * packet_ns);
  }
}

// A sender in another cluster cannot sense the local flow, so each of its attempts finds the star busy.
BOOST_AUTO_TEST_CASE(capture_under_csma_cd_gets_a_warning) {
  const std::string scopin = "fabric.kind=scopin fabric.cluster_size=8 fabric.rows=2 fabric.cols=2";
  const Outcome captured = replay(scopin, "0,1,0,2560000,0\n5000,9,0,8,1\n");
  BOOST_TEST(captured.number("latency_ns.max") > 1e6);
  BOOST_TEST(captured.warns("node 9 waited"));
  BOOST_TEST(!replay(scopin, "0,1,0,2560000,0\n5000,9,10,8,1\n").warns("CSMA/CD"));
  // A starved sender's window is full, but a larger window would not help.
  BOOST_TEST(
      run("fabric.kind=scopin fabric.cluster_size=4 fabric.rows=1 fabric.cols=1 fabric.star_m=20 "
          "workload.kind=traffic "
          "workload.pattern=hotspot workload.hotspot_fraction=1 workload.load=1 workload.message_bytes=256")
          .text("bottleneck.name") == "CSMA/CD contention");
}

/// Returns how many messages each node in a line of 16 has delivered to node 0 after 5000 packet times.
std::vector<int> shares_under(const std::string& arbitration) {
  run_verified(
      "fabric.kind=packet fabric.topology=mesh:16 workload.kind=traffic workload.pattern=hotspot "
      "workload.hotspot_fraction=1 workload.load=1 workload.messages=5000 --record sent.csv "
      "fabric.arbitration=" +
      arbitration);
  std::vector<int> shares(16);
  std::vector<std::string> headings;
  lightloom::scenario::read_csv_file(scratch() / "sent.csv", [&](const lightloom::scenario::CsvRow& row) {
    const auto cell = [&](const char* name) {
      return row.cells.at(std::ranges::find(headings, name) - headings.begin());
    };
    if (std::ranges::count(row.cells, "source") > 0) {
      headings = row.cells;
    } else if (!headings.empty() && std::stod(cell("delivered_ns")) < 20'000) {
      ++shares.at(std::stoul(cell("source")));
    }
  });
  return shares;
}

BOOST_AUTO_TEST_CASE(arbitration_by_arrival_halves_a_share_per_hop_and_by_age_equalises_them) {
  const std::vector<int> by_arrival = shares_under("arrival");
  for (int node = 0; node < 5; ++node) BOOST_CHECK_CLOSE(by_arrival[node], 2500.0 / (1 << node), 2);
  for (const int share : shares_under("age")) BOOST_CHECK_CLOSE(share, 5000.0 / 16, 5);
}

// Each returned credit is enough for a one-flit packet, but never for a four-flit packet.
BOOST_AUTO_TEST_CASE(short_packets_do_not_starve_a_long_one_of_credits) {
  std::string rows = "200,0,3,32,1\n";
  for (int message = 0; message < 5000; ++message) rows += "0,1,3,8,0\n0,2,3,8,0\n0,3,3,8,0\n";
  for (const std::string arbitration : {"arrival", "age"}) {
    const Outcome outcome =
        replay("fabric.kind=packet fabric.topology=mesh:4 messages.window_packets=128 fabric.arbitration=" +
                   arbitration,
               rows);
    BOOST_TEST(outcome.number("latency_ns.max") < 1000, arbitration);
  }
}

// Karol, Hluchyj and Morgan's limit for one queue per input is 58.6%, and more queues can only raise it.
BOOST_AUTO_TEST_CASE(the_guard_against_starvation_costs_no_throughput_with_long_packets_or_many_channels) {
  const auto accepted_with = [](const std::string& more) {
    return run_verified(
               "fabric.kind=packet fabric.topology=crossbar:32 workload.kind=traffic workload.load=1 "
               "workload.warmup_ns=5000 workload.duration_ns=10000 " +
               more)
        .number("load.accepted");
  };
  const double usual = accepted_with("");
  BOOST_TEST(usual > 0.586);
  BOOST_TEST(accepted_with("fabric.vcs=16") > usual);
  BOOST_TEST(accepted_with("fabric.packet_flits=32 fabric.buffer_flits=64 workload.message_bytes=256") >
             0.95 * usual);
}

BOOST_AUTO_TEST_CASE(a_sweep_compares_collectives_by_their_injection_rates) {
  const std::string pod = source_path("platforms/examples/pod").string();
  const Outcome sweep = lightloom::testbench::lightloom(fmt::format(
      "sweep --vary scenario={0}/pops.toml,{0}/sparse_torus.toml workload.bytes=4096 yield.samples=1 "
      "workload.algorithm=ring workload.placement=identity --out pods",
      pod));
  BOOST_TEST(sweep.exit_status == 0);
  BOOST_TEST(!sweep.says("rates differ"));
}

BOOST_AUTO_TEST_SUITE_END()

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/platforms/size_only/fast_fabrics.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(size_only_timing)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

constexpr double bytes_per_ns = 100;
constexpr double mebibyte = 1 << 20;

double time_on_crossbar(int nodes, const std::string& settings) {
  return run_delivered(packet_800g(fmt::format("crossbar:{}", nodes)) + settings).number("time_ns");
}

BOOST_AUTO_TEST_CASE(a_ring_all_reduce_on_a_crossbar_takes_the_textbook_time) {
  write_file("probe.csv", "time_ns,source,destination,bytes\n0,0,1,1\n");
  for (const char* link :
       {"", "fabric.router_cycles=400 fabric.buffer_flits=512 messages.window_packets=64 "}) {
    const double latency =
        time_on_crossbar(2, fmt::format("{}workload.kind=replay workload.input=probe.csv", link));
    for (const auto& [nodes, bytes] :
         {std::pair{2, mebibyte}, {8, mebibyte / 4}, {7, 1e6}, {64, 4 * mebibyte}, {16, 4096 * mebibyte}}) {
      BOOST_TEST_CONTEXT(link << bytes << " bytes on " << nodes << " nodes") {
        BOOST_TEST(time_on_crossbar(nodes, link + collective_of("all-reduce", "ring", bytes)) ==
                       2 * (nodes - 1) * (latency + bytes / nodes / bytes_per_ns),
                   tolerance(0.03));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(bandwidths_are_those_of_nccl_tests) {
  for (const auto& [kind, factor] : {std::pair{"all-reduce", 1.75},
                                     {"reduce-scatter", 0.875},
                                     {"all-gather", 0.875},
                                     {"all-to-all", 0.875},
                                     {"broadcast", 1.0}}) {
    const Outcome outcome = run_delivered(packet_800g("crossbar:8") + collective_of(kind, "auto", 8e6));
    BOOST_TEST_CONTEXT(kind) {
      const double algbw = outcome.number("collective.algbw_gbps");
      BOOST_TEST(algbw == 64e6 / outcome.number("time_ns"), tolerance(1e-9));
      BOOST_TEST(outcome.number("collective.busbw_gbps") == factor * algbw, tolerance(1e-9));
      BOOST_TEST(outcome.number("collective.busbw_gbps") > 0.9 * 800);
      BOOST_TEST(outcome.number("collective.injection_gbps") == 800, tolerance(1e-9));
    }
  }
}

BOOST_AUTO_TEST_CASE(no_bus_bandwidth_exceeds_the_injection_rate) {
  for (const std::string& fabric : fast_fabrics()) {
    for (const char* kind : {"all-reduce", "reduce-scatter", "all-gather", "all-to-all", "broadcast"}) {
      const Outcome outcome =
          run_delivered(fabric + collective_of(kind, "auto", mebibyte) + "workload.placement=auto");
      // A node of ST(4,3) has three ports.
      const double ports = outcome.text("fabric").starts_with("ST") ? 3 : 1;
      BOOST_TEST_CONTEXT(kind << " on " << fabric) {
        BOOST_TEST(outcome.number("collective.busbw_gbps") <= ports * outcome.number("line_rate_gbps"));
        BOOST_TEST(outcome.number("collective.busbw_gbps") <= outcome.number("collective.injection_gbps"));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(each_message_pays_the_overhead) {
  const std::string ring = collective_of("all-reduce", "ring", 8000);
  BOOST_TEST(time_on_crossbar(8, ring + "workload.overhead_ns=1280") == time_on_crossbar(8, ring) + 14 * 1280,
             tolerance(1e-6));
  // A node prepares its seven messages in turn.
  const std::string direct = collective_of("all-to-all", "direct", 8000);
  BOOST_TEST(time_on_crossbar(8, direct + "workload.overhead_ns=1280") == 7 * 1280.0, tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(a_reduction_takes_time_that_chunks_hide) {
  // Each of seven steps sends 1e6 bytes in 10 us, and adds them in 10 us.
  const std::string slow = collective_of("reduce-scatter", "ring", 8e6) + "workload.reduce_gbps=800 ";
  BOOST_TEST(time_on_crossbar(8, slow + "workload.chunks=1") == 7 * 20e3, tolerance(0.01));
  BOOST_TEST(time_on_crossbar(8, slow + "workload.chunks=10") == 7 * 10e3 + 1e3, tolerance(0.01));
  BOOST_TEST(time_on_crossbar(8, slow) < 8 * 10e3);
}

BOOST_AUTO_TEST_CASE(chunks_pipeline_a_chain) {
  // With c chunks, n - 1 hops take c + n - 2 times as long as one chunk.
  const std::string chain = collective_of("broadcast", "ring", 8e6);
  BOOST_TEST(time_on_crossbar(8, chain + "workload.chunks=1") == 7 * 80e3, tolerance(0.01));
  BOOST_TEST(time_on_crossbar(8, chain + "workload.chunks=16") == 22 * 5e3, tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(auto_is_close_to_the_fastest_algorithm) {
  for (const std::string& fabric : fast_fabrics()) {
    for (const double bytes : {256.0, mebibyte}) {
      const auto time_by = [&](const char* algorithm) {
        return run_delivered(fabric + collective_of("all-reduce", algorithm, bytes)).number("time_ns");
      };
      const double chosen = time_by("auto");
      for (const char* other : {"ring", "tree", "binary-tree", "halving-doubling", "direct", "hierarchical"})
        BOOST_TEST(chosen <= 1.15 * time_by(other), other << " of " << bytes << " bytes on " << fabric);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_collective_survives_bit_errors_and_a_failed_link) {
  const std::string ring = collective_of("all-reduce", "ring", 40000);
  const std::string pops = "fabric.kind=pops fabric.d=3 fabric.g=2 " + ring;
  const Outcome noisy = run_delivered(pops + "faults.ber=1e-4");
  BOOST_TEST(noisy.number("messages.retransmitted") > 0);
  BOOST_TEST(noisy.number("time_ns") > run_delivered(pops).number("time_ns"));

  write_file("cut.csv", "time_ns,action,target\n200,fail,link:0-1\n");
  const std::string torus = packet_800g("torus:6") + ring;
  BOOST_TEST(run_delivered(torus + "faults.script=cut.csv").number("hops") >
             run_delivered(torus).number("hops"));
  write_file("cut.csv", "time_ns,action,target\n200,fail,router:1\n");
  const Outcome degraded = run(torus + "faults.script=cut.csv faults.unreachable=drop");
  BOOST_TEST(degraded.text("status") == "degraded");
  BOOST_TEST(degraded.json.find("collective.busbw_gbps") == nullptr);
}

BOOST_AUTO_TEST_SUITE_END()

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/platforms/size_only/fast_fabrics.hpp"
#include "lightloom/testbench/support/confined.hpp"
#include "lightloom/testbench/support/trace_files.hpp"

BOOST_AUTO_TEST_SUITE(coarsened_transfers)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

void check_coarsening_keeps_the_answer(const std::string& settings, int factor) {
  const Outcome exact = run_delivered(settings + "workload.coarsening=1");
  const Outcome coarse = run_delivered(fmt::format("{}workload.coarsening={}", settings, factor));
  BOOST_TEST_CONTEXT(settings) {
    BOOST_TEST(exact.number("coarsening") == 1);
    BOOST_TEST(coarse.number("coarsening") == factor);
    for (const char* field : {"time_ns", "hops", "energy.total_j", "utilisation.peak"})
      BOOST_TEST_CONTEXT(field) { BOOST_TEST(coarse.number(field) == exact.number(field), tolerance(0.05)); }
    for (const char* field : {"messages.delivered", "messages.delivered_bytes"})
      BOOST_TEST(coarse.number(field) == exact.number(field));
  }
}

BOOST_AUTO_TEST_CASE(at_scale_coarsened_runs_are_within_five_per_cent_on_every_fabric) {
  for (const std::string& fabric : fast_fabrics()) {
    // The coarsened messages of a ring keep 128 packets, the fewest that auto leaves.
    const double bytes = 4 * 128 * 16 * (fabric.starts_with("fabric.kind=packet") ? 4096 : 1024);
    for (const auto& [kind, algorithm] : {std::pair{"all-reduce", "ring"},
                                          {"reduce-scatter", "halving-doubling"},
                                          {"all-gather", "hierarchical"},
                                          {"all-to-all", "direct"},
                                          {"broadcast", "tree"}})
      check_coarsening_keeps_the_answer(fabric + collective_of(kind, algorithm, bytes), 4);
  }
}

BOOST_AUTO_TEST_CASE(latency_overhead_and_reduction_are_not_multiplied) {
  check_coarsening_keeps_the_answer(
      packet_800g("crossbar:4") + collective_of("all-reduce", "ring", 0x1p25) +
          "fabric.router_cycles=400 fabric.buffer_flits=512 messages.window_packets=64 "
          "workload.overhead_ns=5e4 workload.reduce_gbps=900 ",
      8);
}

BOOST_AUTO_TEST_CASE(at_scale_a_gibibyte_on_256_nodes_costs_little_more_than_16_mebibytes) {
  const auto all_reduce = [](double bytes) {
    return ConfinedRun("run --json " + packet_800g("crossbar:256") +
                       collective_of("all-reduce", "ring", bytes))
        .wait();
  };
  const ConfinedOutcome small = all_reduce(0x1p24);
  const ConfinedOutcome large = all_reduce(0x1p30);
  BOOST_TEST(small.number("coarsening") == 1);
  BOOST_TEST(large.number("coarsening") > 1);
  BOOST_TEST(large.number("collective.busbw_gbps") == 800, tolerance(0.01));
  BOOST_TEST(large.cpu_seconds <= 10 * small.cpu_seconds);
  BOOST_TEST(large.peak_bytes < 1U << 30);
}

BOOST_AUTO_TEST_CASE(the_summary_says_that_a_run_was_coarsened_and_when_to_doubt_it) {
  const std::string ring = packet_800g("crossbar:4") + "workload.coarsening=64 ";
  const std::string lengthy = ring + collective_of("all-reduce", "ring", 0x1p27);
  BOOST_TEST(lightloom::testbench::lightloom("run " + lengthy).says("1 packet in 64 was simulated"));
  BOOST_TEST(!run_delivered(lengthy).warns("coarsening"));
  BOOST_TEST(run_delivered(ring + collective_of("all-reduce", "ring", 4096)).warns("too short"));
  BOOST_TEST(run_delivered("fabric.kind=scopin fabric.cluster_size=2 fabric.rows=1 fabric.cols=2 "
                           "workload.coarsening=4 " +
                           collective_of("all-to-all", "direct", 1e5))
                 .warns("contention to settle"));
}

BOOST_AUTO_TEST_CASE(what_needs_every_packet_is_not_coarsened) {
  const std::string ring = packet_800g("torus:4") + collective_of("all-reduce", "ring", 0x1p24);
  for (const char* option : {"--trace", "--vcd", "--timeline", "--record"}) {
    check_refused(fmt::format("run {} workload.coarsening=4 {} out", ring, option), {"workload.coarsening"});
    BOOST_TEST(!exists(scratch() / "out"));
  }
  write_file("cut.csv", "time_ns,action,target\n200,fail,link:0-1\n");
  check_refused("run " + ring + "workload.coarsening=4 faults.script=cut.csv", {"fails or changes"});
}

BOOST_AUTO_TEST_CASE(rounding_up_to_whole_packets_gives_a_warning) {
  BOOST_TEST(run_delivered("fabric.kind=pops fabric.d=3 fabric.g=4 workload.kind=collective "
                           "workload.algorithm=direct workload.coarsening=1000")
                 .warns("too short"));
}

BOOST_AUTO_TEST_CASE(at_scale_a_chain_of_short_messages_is_not_stretched) {
  // After a long all-reduce on all 16 ranks, two of them exchange 8 bytes 1000 times.
  std::vector<ChakraRank> ranks(16, {chakra_collective(0, ChakraRecord::all_reduce, 1 << 27)});
  for (std::uint64_t id = 1; id < 2000; id += 2) {
    ranks[0].insert(ranks[0].end(), {chakra_send(id, 1, 8, {id - 1}), chakra_receive(id + 1, 1, 8, {id})});
    ranks[1].insert(ranks[1].end(), {chakra_receive(id, 0, 8, {id - 1}), chakra_send(id + 1, 0, 8, {id})});
  }
  write_chakra_trace("job", ranks);
  const std::string replay =
      fast_fabrics()[1] + "workload.kind=replay workload.input_format=chakra workload.input=job ";
  const double exact = run_delivered(replay + "workload.coarsening=1").number("time_ns");
  BOOST_TEST(run_delivered(replay).number("time_ns") == exact, tolerance(0.05));
  const Outcome forced = run_delivered(replay + "workload.coarsening=16");
  BOOST_TEST(forced.number("time_ns") > 1.05 * exact);
  BOOST_TEST(forced.warns("too short"));
}

BOOST_AUTO_TEST_SUITE_END()

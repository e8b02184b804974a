#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(long_vectors)

using namespace lightloom::testbench;

/// Six words fill a frame, because a partial sum of 32-bit words travels in 5 bytes.
std::string all_reduce_on_pops(int d, int g, int frames) {
  return fmt::format(
      "fabric.kind=pops fabric.d={} fabric.g={} workload.kind=all-reduce workload.vector_length={} ", d, g,
      6 * frames);
}

BOOST_AUTO_TEST_CASE(a_ring_all_reduce_uses_every_coupler_in_every_slot) {
  const Outcome outcome = run_verified(all_reduce_on_pops(4, 4, 64) + "--trace t.csv");
  BOOST_TEST(outcome.text("algorithm") == "euler-ring");
  const std::vector<TraceRow> trace = read_trace("t.csv");
  BOOST_TEST(obeys_pops_rules(trace, 4));
  std::map<std::int64_t, int> frames_in_slot;
  for (const TraceRow& row : trace) ++frames_in_slot[row.slot];
  // Each of 64 frames makes 30 hops, and there are 16 couplers.
  BOOST_TEST(slots_in(trace) == 120);
  for (const auto& [slot, frames] : frames_in_slot) BOOST_TEST(frames == 16);
}

BOOST_AUTO_TEST_CASE(the_ring_fits_every_shape_and_auto_takes_the_shorter_schedule) {
  for (const auto& [d, g] : {std::pair{1, 1}, {1, 5}, {5, 1}, {2, 6}, {6, 2}, {7, 3}, {3, 3}}) {
    for (const int frames : {1, 50, 126}) {
      const std::string settings = all_reduce_on_pops(d, g, frames);
      const double ring =
          run_verified(settings + "workload.algorithm=euler-ring --trace t.csv").number("slots");
      BOOST_TEST(obeys_pops_rules(read_trace("t.csv"), d));
      const double other = run_verified(settings + "workload.algorithm=sum-broadcast").number("slots");
      BOOST_TEST(run_verified(settings).number("slots") == std::min(ring, other), settings);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_pipelined_broadcast_beats_the_tree_for_long_data) {
  const std::string broadcast =
      "fabric.kind=packet fabric.topology=crossbar:16 workload.kind=broadcast "
      "node.clock_mhz=2000 workload.root=5 workload.vector_length=65536 ";
  const Outcome chosen = run_verified(broadcast);
  BOOST_TEST(chosen.text("algorithm") != "tree");
  BOOST_TEST(chosen.number("time_ns") <
             0.8 * run_verified(broadcast + "workload.algorithm=tree").number("time_ns"));
  BOOST_TEST(run_verified(broadcast + "workload.vector_length=8").text("algorithm") == "tree");

  // With processors that take no time, c chunks pass 15 links in the time of c + 14 chunks.
  const Outcome chain =
      run_verified(broadcast + "workload.algorithm=ring workload.chunks=32 node.clock_mhz=1e5");
  BOOST_TEST(chain.number("messages.created") == 15 * 32);
  BOOST_TEST(chain.number("time_ns") == 46 * 8 * 8192 / chain.number("line_rate_gbps"),
             boost::test_tools::tolerance(0.05));
}

BOOST_AUTO_TEST_CASE(a_broadcast_may_have_more_chunks_than_bytes) {
  const Outcome outcome = run_verified(
      "fabric.kind=highway fabric.nodes=5 workload.kind=broadcast "
      "workload.algorithm=binary-tree workload.chunks=9");
  BOOST_TEST(outcome.number("messages.delivered_bytes") == 4 * 4);
}

BOOST_AUTO_TEST_SUITE_END()

// scripts/bench measures how the time grows. These caps are several times what each run needs, and well below
// what it took while its growth was quadratic.

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/confined.hpp"

BOOST_AUTO_TEST_SUITE(growth)

using namespace lightloom::testbench;

ConfinedOutcome run_within(rlim_t cpu_seconds, const std::string& settings) {
  ConfinedOutcome outcome = ConfinedRun("run --json " + settings, {.cpu_seconds = cpu_seconds}).wait();
  BOOST_TEST_REQUIRE(outcome.exit_status == 0, settings << ": " << outcome.err);
  BOOST_TEST(outcome.flag("verified"));
  return outcome;
}

BOOST_AUTO_TEST_CASE(at_scale_a_sum_takes_under_6_kib_per_node) {
  const ConfinedOutcome sum = run_within(25, "fabric.kind=pops fabric.d=512 fabric.g=512 workload.kind=sum");
  BOOST_TEST(sum.number("slots") == 18);
  BOOST_TEST(sum.peak_bytes < std::uint64_t{6} * 1024 * 512 * 512);
}

BOOST_AUTO_TEST_CASE(at_scale_a_sum_on_one_coupler_is_planned_in_linear_time) {
  BOOST_TEST(run_within(8, "fabric.kind=pops fabric.d=65536 fabric.g=1 faults.ber=0").number("slots") ==
             65535);
}

BOOST_AUTO_TEST_CASE(at_scale_the_arbiter_does_not_read_every_request_in_every_slot) {
  const ConfinedOutcome traffic =
      run_within(10, "fabric.kind=pops fabric.d=20000 fabric.g=4 workload.kind=traffic workload.messages=5");
  BOOST_TEST(traffic.number("messages.delivered") == 400'000);
}

BOOST_AUTO_TEST_CASE(at_scale_a_waveform_costs_in_proportion_to_its_changes) {
  run_within(12, "fabric.kind=cluster fabric.nodes=640 workload.kind=all-to-all --vcd large.vcd");
  BOOST_TEST(read_file("large.vcd").find("node_639") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_drawing_that_is_too_large_is_refused_before_the_planning) {
  // No plan exists at this radix with one pass, and that would be the message if the planning came first.
  check_refused("synth torus:100x100 torus:25x400 --radix 2 --max-passes 1 --svg plan.svg",
                {"at least 30000 shapes", "limits are 20000 and 50000"});
}

BOOST_AUTO_TEST_SUITE_END()

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

BOOST_AUTO_TEST_SUITE(adaptive_routing)

Outcome routed(std::string_view topology, std::string_view routing, std::string_view pattern, double load) {
  return run_verified(fmt::format(
      "fabric.kind=packet fabric.topology={} fabric.routing={} workload.kind=traffic workload.pattern={} "
      "workload.load={} workload.warmup_ns=2000 workload.duration_ns=10000",
      topology, routing, pattern, load));
}

double routers_per_packet(const Outcome& outcome) {
  return outcome.number("hops") / outcome.number("messages.delivered");
}

BOOST_AUTO_TEST_CASE(at_scale_valiant_saturates_between_booksim_and_the_bound) {
  const Outcome carried = routed("mesh:8x8", "valiant", "uniform", 0.19);
  BOOST_TEST(carried.text("status") == "ok");
  // Each phase crosses 5.25 links on average.
  BOOST_TEST(routers_per_packet(carried) == 11.5, boost::test_tools::tolerance(0.01));
  BOOST_TEST(routed("mesh:8x8", "valiant", "uniform", 0.25).text("status") == "saturated");
}

BOOST_AUTO_TEST_CASE(at_scale_adaptive_carries_a_transpose_on_minimal_paths) {
  BOOST_TEST(routed("mesh:8x8", "auto", "transpose", 0.22).text("status") == "saturated");
  const Outcome adaptive = routed("mesh:8x8", "adaptive", "transpose", 0.3);
  BOOST_TEST(adaptive.text("status") == "ok");
  BOOST_TEST(routers_per_packet(adaptive) == 6.25, boost::test_tools::tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(at_scale_ugal_carries_the_worst_case_of_a_dragonfly_and_keeps_the_best) {
  // Under minimal routing the 8 nodes of a group share one global link, so they carry at most 1/8 each.
  const std::string dragonfly = "dragonfly:2x4x2";
  BOOST_TEST(routed(dragonfly, "auto", "group-shift", 0.14).number("load.accepted") < 0.126);
  BOOST_TEST(routed(dragonfly, "ugal", "group-shift", 3 * 0.125).text("status") == "ok");
  const double minimal = routed(dragonfly, "auto", "uniform", 1).number("load.accepted");
  BOOST_TEST(routed(dragonfly, "ugal", "uniform", 0.85 * minimal).text("status") == "ok");
}

BOOST_AUTO_TEST_CASE(each_algorithm_checks_its_virtual_channels) {
  struct Need {
    std::string topology;
    int valiant;
    int adaptive;
  };
  write_file("ring.edges", "0 1\n1 2\n2 3\n3 4\n4 0\n");
  for (const auto& [topology, valiant, adaptive] :
       {Need{"mesh:3x3", 2, 2}, Need{"torus:4x4", 4, 3}, Need{"dragonfly:1x2x1", 3, 3},
        Need{"leaf-spine:3x2x2", 2, 1}, Need{"ring.edges", 2, 2}}) {
    for (const auto& [routing, vcs] :
         {std::pair("valiant", valiant), std::pair("ugal", valiant), std::pair("adaptive", adaptive)}) {
      const std::string settings = fmt::format(
          "fabric.kind=packet fabric.topology={} fabric.routing={} workload.kind=traffic "
          "workload.load=1 workload.messages=30 fabric.vcs=",
          topology, routing);
      BOOST_TEST(run_verified(settings + std::to_string(vcs)).text("routing") == routing);
      if (vcs > 1)
        check_refused(fmt::format("run {}{}", settings, vcs - 1),
                      {"fabric.vcs", fmt::format("needs {} to", vcs)});
    }
  }
}

BOOST_AUTO_TEST_CASE(group_shift_needs_groups) {
  const std::string shift = " workload.kind=traffic workload.pattern=group-shift workload.messages=20";
  // With one group per leaf, every packet crosses a leaf, a spine and another leaf.
  BOOST_TEST(
      routers_per_packet(run_verified("fabric.kind=packet fabric.topology=leaf-spine:3x2x4" + shift)) == 3);
  check_refused("run fabric.kind=packet fabric.topology=mesh:4x4" + shift, {"workload.group_nodes"});
  check_refused("run fabric.kind=packet fabric.topology=mesh:4x4 workload.group_nodes=5" + shift,
                {"does not divide"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench

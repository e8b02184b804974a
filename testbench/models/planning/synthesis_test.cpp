#include <boost/test/unit_test.hpp>

#include "lightloom/models/planning/switches/thesis_synthesis.hpp"
#include "lightloom/models/topology/generators.hpp"
#include "lightloom/testbench/models/planning/sample_graphs.hpp"

BOOST_AUTO_TEST_SUITE(synthesis)

using namespace lightloom::planning;
using namespace lightloom::topology;
using lightloom::core::Random;
namespace bench = lightloom::testbench;
using Topologies = std::vector<Topology>;

/// Closed rings of links that alternate between two topologies, with `sizes` links of each.
Topologies alternating_rings(std::initializer_list<Router> sizes) {
  std::array<std::vector<Link>, 2> links;
  Router start = 0;
  for (const Router size : sizes) {
    for (Router step = 0; step < 2 * size; ++step)
      links[step % 2].push_back({start + step, start + (step + 1) % (2 * size)});
    start += 2 * size;
  }
  return {from_links("even", start, links[0]), from_links("odd", start, links[1])};
}

std::size_t max_crossings(const SwitchPlan& plan) {
  std::size_t maximum = 0;
  for (const std::size_t setting : {0, 1}) {
    for (const Circuit& circuit : circuits_of(plan, setting))
      maximum = std::max(maximum, circuit.crossings.size());
  }
  return maximum;
}

void check_the_bound(const Topologies& pair, std::uint32_t radix) {
  const std::size_t changed = std::ranges::count_if(
      pair[0].links, [&](Link link) { return !std::ranges::binary_search(pair[1].links, link); });
  const SwitchPlan plan = synthesise(pair, radix);
  BOOST_TEST(fault_in(plan, pair).value_or("") == "");
  BOOST_TEST(plan.lower_bound == (changed + radix - 1) / radix);
  BOOST_TEST(plan.switches.size() <= (changed + radix - 2) / (radix - 1));
  BOOST_TEST(max_crossings(plan) <= 2U);
}

BOOST_AUTO_TEST_CASE(regular_pairs_keep_the_bound) {
  Random random(1, "regular");
  for (std::uint32_t trial = 0; trial < 60; ++trial) {
    const Router routers = 12 + 10 * trial;
    const std::uint32_t degree = 1 + trial % 7;
    BOOST_TEST_CONTEXT("trial " << trial) {
      check_the_bound(
          {bench::random_regular(routers, degree, random), bench::random_regular(routers, degree, random)},
          2 + trial % 17);
    }
  }
}

BOOST_AUTO_TEST_CASE(at_scale_ten_thousand_nodes_keep_the_bound) {
  Random random(1, "large");
  const Topologies pair{bench::random_regular(10'000, 4, random), bench::random_regular(10'000, 4, random)};
  for (const std::uint32_t radix : {2, 5, 16, 64}) check_the_bound(pair, radix);
}

BOOST_AUTO_TEST_CASE(a_cable_saves_a_switch_or_nothing_else_fits) {
  const auto cost = [](const Topologies& pair, std::uint32_t radix) {
    const SwitchPlan plan = synthesise(pair, radix);
    return std::vector<std::size_t>{plan.switches.size(), plan.cables};
  };
  using Cost = std::vector<std::size_t>;
  BOOST_TEST(cost(alternating_rings({5, 5, 5}), 8) == Cost({2, 1}));
  BOOST_TEST(cost(alternating_rings({5, 5, 6}), 8) == Cost({3, 0}));
  BOOST_TEST(cost(alternating_rings({3, 3, 2, 2, 2, 2}), 7) == Cost({2, 0}));
  BOOST_TEST(cost(alternating_rings({10}), 4) == Cost({3, 2}));
}

BOOST_AUTO_TEST_CASE(any_graphs_have_a_plan_once_the_radix_reaches_their_number) {
  Random random(1, "any");
  for (std::uint32_t trial = 0; trial < 45; ++trial) {
    const Router routers = 2 + 2 * trial;
    Topologies graphs;
    while (graphs.size() < 2 + trial % 3)
      graphs.push_back(bench::random_graph(routers, random.below(4 * std::uint64_t{routers}), random));
    const SwitchPlan plan = synthesise(graphs, 2 + trial % 3 + trial % 5);
    BOOST_TEST(fault_in(plan, graphs).value_or("") == "");
    BOOST_TEST(plan.switches.size() >= plan.lower_bound);
  }
}

BOOST_AUTO_TEST_CASE(three_ports_that_all_meet_need_a_cable_back_into_the_switch) {
  const SwitchPlan plan = synthesise(
      Topologies{from_links("a", 3, {{0, 1}}), from_links("b", 3, {{1, 2}}), from_links("c", 3, {{0, 2}})},
      3);
  BOOST_TEST(plan.switches.size() == 1U);
  BOOST_TEST(plan.cables == 1U);
}

BOOST_AUTO_TEST_CASE(a_repeated_topology_costs_nothing) {
  const Topologies rings = alternating_rings({10});
  BOOST_TEST(synthesise(Topologies{rings[0], rings[1], rings[0]}, 4).switches.size() == 3U);
  BOOST_TEST(synthesise(Topologies{rings[0], rings[0]}, 4).switches.empty());
}

BOOST_AUTO_TEST_CASE(the_check_finds_each_kind_of_fault) {
  const Topologies pair = alternating_rings({3});
  const SwitchPlan good = synthesise(pair, 2);
  const auto finds = [&](std::string_view words, void (*corrupt)(SwitchPlan&)) {
    SwitchPlan plan = good;
    corrupt(plan);
    const std::string fault = fault_in(plan, pair).value_or("no fault");
    BOOST_CHECK_MESSAGE(fault.find(words) != std::string::npos, fault);
  };
  finds("no fault", [](SwitchPlan&) {});
  finds("exceeds the radix", [](SwitchPlan& plan) { plan.switches[0].right.emplace_back(); });
  finds("right port", [](SwitchPlan& plan) { plan.switches[0].settings[0] = {0, 0}; });
  finds("odd lacks the link", [](SwitchPlan& plan) { plan.switches[1].settings[1][0].reset(); });
  finds("the setting for", [](SwitchPlan& plan) { std::ranges::reverse(plan.switches[0].settings[0]); });
  finds("more ports", [](SwitchPlan& plan) { plan.fixed_links.push_back({0, 3}); });
  finds("two ends", [](SwitchPlan& plan) { ++plan.cables; });
}

BOOST_AUTO_TEST_CASE(the_thesis_stops_at_its_bound) {
  BOOST_CHECK_EXCEPTION(synthesise_by_thesis(Topologies{hypercube(4), torus({4, 4})}, 16, 1000),
                        std::invalid_argument, [](const auto& error) {
                          return std::string(error.what()).find("1000 steps while chaining") !=
                                 std::string::npos;
                        });
}

BOOST_AUTO_TEST_CASE(renumbering_undoes_a_shuffle) {
  Random random(1, "shuffle");
  for (const Topology& graph : {bench::random_regular(200, 3, random), torus({6, 5}), dragonfly_plus(6)}) {
    const Topologies pair{graph, bench::with_shuffled_numbers(graph, random)};
    BOOST_TEST((renumbered(pair[1], closest_numberings(pair)[1]).links == graph.links));
  }
  // A ring of six and two triangles look alike from every router.
  BOOST_TEST(
      !find_isomorphism(torus({6}), from_links("two", 6, {{0, 1}, {1, 2}, {0, 2}, {3, 4}, {4, 5}, {3, 5}})));
}

BOOST_AUTO_TEST_CASE(renumbering_finds_a_graph_inside_another) {
  Random random(1, "inside");
  for (const Topologies& pair :
       {Topologies{hypercube(6), torus({16, 4})},
        Topologies{hypercube(4), bench::with_shuffled_numbers(mesh({4, 4}), random)}})
    BOOST_TEST(std::ranges::includes(pair[0].links, renumbered(pair[1], closest_numberings(pair)[1]).links));
}

BOOST_AUTO_TEST_SUITE_END()

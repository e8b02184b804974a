#include <boost/test/unit_test.hpp>

#include "lightloom/models/core/random.hpp"
#include "lightloom/models/planning/switches/switch_plan.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

BOOST_AUTO_TEST_SUITE(switch_passes)

BOOST_AUTO_TEST_CASE(one_pass_rules_out_cables_and_names_a_radix_that_works) {
  // The two matchings alternate round one ring of 8 ports, which fits a switch of radix 4 and no smaller.
  write_file("a.edges", "0 1\n2 3\n4 5\n6 7\n");
  write_file("b.edges", "1 2\n3 4\n5 6\n7 0\n");
  BOOST_TEST(lightloom("synth a.edges b.edges --radix 3 --json").number("max_passes") == 2);
  check_refused("synth a.edges b.edges --radix 2 --max-passes 1", {"one pass", "radix 4 has one"});
  const Outcome whole = lightloom("synth a.edges b.edges --radix 4 --max-passes 1 --json");
  BOOST_TEST(whole.number("max_passes") == 1);
  BOOST_TEST(whole.number("cable_count") == 0);

  // Three ports that must each reach the other two cannot be on opposite sides of one switch.
  write_file("a.csv", "0,1,0\n1,0,0\n0,0,0\n");
  write_file("b.csv", "0,0,0\n0,0,1\n0,1,0\n");
  write_file("c.csv", "0,0,1\n0,0,0\n1,0,0\n");
  check_refused("synth a.csv b.csv c.csv --radix 8 --max-passes 1", {"allow two passes"});
}

BOOST_AUTO_TEST_CASE(plans_for_parallel_links_make_each_copy) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    core::Random random(seed, "multigraphs");
    std::vector<topology::Topology> graphs;
    for (std::uint64_t count = 2 + random.below(3); count > 0; --count) {
      std::vector<topology::Link> links;
      while (links.size() < 10) {
        const auto one = static_cast<topology::Router>(random.below(4));
        links.push_back({one, static_cast<topology::Router>(one + 1 + random.below(4 - one))});
      }
      graphs.push_back(topology::from_parallel_links("drawn", 5, links));
    }
    const planning::SwitchPlan plan = planning::synthesise(graphs, 4);
    BOOST_TEST(max_passes_of(plan) <= 2U);
    for (std::size_t setting = 0; setting < graphs.size(); ++setting) {
      std::vector<topology::Link> made = plan.fixed_links;
      for (const planning::Circuit& circuit : circuits_of(plan, setting))
        made.push_back(topology::Link::between(circuit.from, circuit.to));
      BOOST_TEST(std::ranges::is_permutation(made, graphs[setting].links), "seed " << seed);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench

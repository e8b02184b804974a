#include <bit>
#include <map>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/topology/generators.hpp"
#include "lightloom/models/topology/metrics.hpp"
#include "lightloom/testbench/models/planning/sample_graphs.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(topologies)

using namespace lightloom::topology;
namespace bench = lightloom::testbench;

std::vector<Router> neighbours(const Topology& graph, Router router) {
  const Adjacency adjacency(graph);
  return {adjacency.of(router).begin(), adjacency.of(router).end()};
}

/// Clears the family, so that the metrics cannot use its closed forms.
Topology without_family(Topology graph) {
  graph.family = Family::custom;
  return graph;
}

std::uint64_t exhaustive_bisection(const Topology& graph) {
  std::uint32_t counted = 0;
  for (const Router router : graph.processor_routers()) counted |= 1U << router;
  std::uint64_t minimum = graph.links.size();
  for (std::uint32_t side = 0; side < 1U << graph.routers(); ++side) {
    if (std::popcount(side & counted) != std::popcount(counted) / 2) continue;
    std::uint64_t cut = 0;
    for (const Link link : graph.links) cut += (side >> link.low ^ side >> link.high) & 1;
    minimum = std::min(minimum, cut);
  }
  return minimum;
}

BOOST_AUTO_TEST_CASE(the_first_coordinate_varies_fastest) {
  BOOST_TEST(neighbours(mesh({4, 3}), 5) == std::vector<Router>({1, 4, 6, 9}));
  BOOST_TEST(neighbours(torus({4, 3}), 0) == std::vector<Router>({1, 3, 4, 8}));
  BOOST_TEST(neighbours(torus({2, 1, 3}), 0) == std::vector<Router>({1, 2, 4}));
  BOOST_TEST(neighbours(hypercube(4), 5) == std::vector<Router>({1, 4, 7, 13}));
}

BOOST_AUTO_TEST_CASE(the_command_gives_the_textbook_figures) {
  struct Row {
    std::string name;
    double nodes, processors, links, degree, diameter, mean, bisection;
  };
  for (const Row& row :
       {Row{"mesh:8x8", 64, 64, 112, 4, 14, 16.0 / 3, 8},
        Row{"torus:16x16", 256, 256, 512, 4, 16, 8 * 256 / 255.0, 32},
        Row{"torus:4x4x4", 64, 64, 192, 6, 6, 3 * 64 / 63.0, 32},
        Row{"hypercube:10", 1024, 1024, 5120, 10, 10, 5 * 1024 / 1023.0, 512},
        Row{"fat-tree:4", 20, 16, 32, 4, 4, 26.0 / 7, 8}, Row{"dragonfly:2x2x1", 6, 12, 6, 2, 3, 1.8, 2}}) {
    BOOST_TEST_CONTEXT(row.name) {
      const bench::Outcome found = bench::lightloom("topology --json " + row.name);
      BOOST_TEST(found.number("nodes") == row.nodes);
      BOOST_TEST(found.number("processors") == row.processors);
      BOOST_TEST(found.number("links") == row.links);
      BOOST_TEST(found.number("degree") == row.degree);
      BOOST_TEST(found.number("diameter") == row.diameter);
      BOOST_CHECK_CLOSE(found.number("mean_distance"), row.mean, 1e-9);
      BOOST_TEST(found.number("bisection") == row.bisection);
      BOOST_TEST(found.flag("bisection_exact"));
    }
  }
  BOOST_TEST(bench::lightloom("topology dragonfly:4x8x4").says("(upper bound)"));
}

BOOST_AUTO_TEST_CASE(a_dragonfly_joins_every_two_groups_once) {
  const Topology graph = dragonfly({2, 4, 2});
  BOOST_TEST(graph.routers() == 36U);
  std::multiset<Link> joined;
  for (const Link link : graph.links) joined.insert({link.low / 4, link.high / 4});
  for (Router high = 0; high < 9; ++high) {
    for (Router low = 0; low <= high; ++low) BOOST_TEST(joined.count({low, high}) == (low == high ? 6U : 1U));
  }
  for (Router router = 0; router < 36; ++router) BOOST_TEST(neighbours(graph, router).size() == 5U);
}

BOOST_AUTO_TEST_CASE(dragonfly_plus_spreads_every_upward_port_evenly) {
  for (const std::uint32_t k : {2, 4, 6, 8, 12}) {
    const Topology graph = dragonfly_plus(k);
    const Adjacency ours(graph);
    const Adjacency tree(fat_tree(k));
    const FatTreeShape shape{k};
    for (Router router = 0; router < graph.routers(); ++router)
      BOOST_TEST(ours.degree(router) == (shape.is_core(router) ? 0 : tree.degree(router)));
    std::map<Link, std::uint32_t> between_pods;
    for (const Link link : graph.links) {
      if (!shape.is_edge(link.high)) ++between_pods[{shape.pod_of(link.low), shape.pod_of(link.high)}];
    }
    BOOST_TEST(between_pods.size() == k * (k - 1) / 2);
    for (const auto& [pods, links] : between_pods) BOOST_TEST(links - k * k / 4 / (k - 1) <= 1U);
    BOOST_CHECK_NO_THROW(require_connected(graph));
  }
}

BOOST_AUTO_TEST_CASE(family_formulas_agree_with_a_search) {
  for (const Topology& graph : {mesh({5, 3}), mesh({3, 3, 3}), mesh({2, 6}), torus({5, 5}), torus({3, 2, 4}),
                                torus({7}), hypercube(4), fat_tree(2), fat_tree(4)}) {
    BOOST_TEST_CONTEXT(graph.name) {
      BOOST_TEST(distances_of(graph).diameter == distances_of(without_family(graph)).diameter);
      BOOST_CHECK_CLOSE(distances_of(graph).mean, distances_of(without_family(graph)).mean, 1e-9);
      BOOST_TEST(bisection_of(without_family(graph)).exact());
      BOOST_TEST(bisection_of(graph).at_least == bisection_of(without_family(graph)).at_most);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_exact_bisection_matches_exhaustive_search) {
  lightloom::core::Random random(1, "bisection");
  for (Router routers = 2; routers < 42; ++routers) {
    Topology graph = bench::random_graph(2 + routers % 11, routers, random);
    graph.processors[random.below(graph.routers())] = routers % 2;
    BOOST_TEST(bisection_of(graph).exact());
    BOOST_TEST(bisection_of(graph).at_most == exhaustive_bisection(graph));
  }
}

BOOST_AUTO_TEST_CASE(the_heuristic_finds_the_cut_of_a_shuffled_torus) {
  lightloom::core::Random random(1, "disguise");
  const Bisection found = bisection_of(bench::with_shuffled_numbers(torus({20, 8}), random));
  BOOST_TEST(!found.exact());
  BOOST_TEST(found.at_most == 16U);
}

BOOST_AUTO_TEST_CASE(a_bad_name_or_size_is_refused) {
  bench::check_refused("topology ring:8", {"ring:8", "torus:4x4x4", ".graphml"});
  for (const std::string size : {"", ":", ":4x", ":4xx4", ":-4", ":4.5", ":99999999999"})
    bench::check_refused("topology mesh" + size, {"mesh:8x8"});
  bench::check_refused("topology dragonfly:2x4", {"dragonfly:2x4x2"});
  bench::check_refused("topology torus:4x0", {"torus:4x0", "at least 1"});
  bench::check_refused("topology fat-tree:5", {"even"});
  for (const std::string huge :
       {"hypercube:64", "mesh:65536x65536", "fat-tree:4000000000", "dragonfly:1x65536x65536"})
    bench::check_refused("topology " + huge, {huge, "limit"});
}

BOOST_AUTO_TEST_SUITE_END()

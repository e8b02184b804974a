#include "lightloom/models/fabrics/packet/routing.hpp"

#include <map>
#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/topology/generators.hpp"

namespace {

using namespace lightloom;
using fabrics::RoutingMethod;
using topology::Router;

/// Walks every route several times, and builds the channel dependency graph.
class RouteSurvey {
 public:
  RouteSurvey(const topology::Topology& graph, RoutingMethod method, std::uint32_t vcs) : adjacency_(graph) {
    const auto routing = fabrics::make_routing(graph, method, vcs, core::Random(1, "survey"));
    for (Router from = 0; from < graph.routers(); ++from) {
      const std::vector<std::uint32_t> shortest = topology::distances_from(adjacency_, from);
      for (Router to = 0; to < graph.routers(); ++to) {
        if (graph.processors[from] == 0 || graph.processors[to] == 0) continue;
        for (int attempt = 0; attempt < 3; ++attempt) {
          const std::uint32_t links = walk(*routing, from, to, vcs);
          longest = std::max(longest, links);
          if (links > shortest[to]) ++detours;
          if (links != routing->distance(from, to)) ++distance_mismatches;
        }
      }
    }
  }

  /// Repeatedly removes the buffers that depend on no other. Any that remain are on a cycle or depend on one.
  bool can_deadlock() const {
    std::map<Buffer, std::set<Buffer>> left = waits_;
    const auto drains = [&left](const auto& entry) {
      return std::ranges::none_of(entry.second, [&left](const Buffer& next) { return left.contains(next); });
    };
    while (std::erase_if(left, drains) > 0) continue;
    return !left.empty();
  }

  std::uint32_t longest = 0;
  std::uint32_t detours = 0;
  std::uint32_t distance_mismatches = 0;

 private:
  using Buffer = std::array<std::uint32_t, 3>;  // Source router, next router and virtual channel.

  // A packet may occupy any virtual channel that its route allows. It can always advance if the highest
  // allowed channel of the next hop drains.
  std::uint32_t walk(fabrics::Routing& routing, Router at, Router target, std::uint32_t vcs) {
    std::vector<Buffer> held;
    std::uint8_t state = 0;
    std::uint32_t links = 0;
    for (; at != target; ++links) {
      const devices::Turn turn = routing.turn(at, target, state);
      const std::uint32_t end = turn.first_vc + turn.vcs;
      if (turn.port >= adjacency_.degree(at) || turn.vcs == 0 || end > vcs ||
          links > 4 * adjacency_.routers())
        BOOST_FAIL("no valid route from router " << at << " to " << target);
      const Router next = adjacency_.of(at)[turn.port];
      for (const Buffer& buffer : held) waits_[buffer].insert({at, next, end - 1});
      held.clear();
      for (std::uint32_t vc = turn.first_vc; vc < end; ++vc) held.push_back({at, next, vc});
      at = next;
    }
    return links;
  }

  topology::Adjacency adjacency_;
  std::map<Buffer, std::set<Buffer>> waits_;
};

topology::Topology ring_with_chords(Router routers, std::uint32_t chords, std::uint64_t seed) {
  core::Random random(seed, "chords");
  std::vector<Router> order(routers);
  for (Router router = 0; router < routers; ++router) {
    order[router] = router;
    std::swap(order[router], order[random.below(router + 1)]);
  }
  std::vector<topology::Link> links;
  for (Router place = 0; place < routers; ++place) {
    links.push_back(topology::Link::between(order[place], order[(place + 1) % routers]));
    const auto span = static_cast<Router>(1 + random.below(routers - 1));
    if (place < chords) links.push_back(topology::Link::between(place, (place + span) % routers));
  }
  return topology::from_links("ring with chords", routers, links);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(packet_routing)

BOOST_AUTO_TEST_CASE(grids_and_trees_take_shortest_paths_without_deadlock) {
  const std::vector<std::pair<topology::Topology, std::uint32_t>> cases{
      {topology::mesh({4, 1, 3}), 1},  {topology::hypercube(4), 1},  {topology::torus({3, 2, 3}), 1},
      {topology::torus({6, 4}), 2},    {topology::torus({5, 4}), 3}, {topology::fat_tree(4), 1},
      {topology::dragonfly_plus(6), 1}};
  for (const auto& [graph, vcs] : cases) {
    BOOST_TEST_CONTEXT(graph.name) {
      const RouteSurvey survey(graph, RoutingMethod::usual, vcs);
      BOOST_TEST(!survey.can_deadlock());
      BOOST_TEST(survey.detours == 0U);
      BOOST_TEST(survey.distance_mismatches == 0U);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_dragonfly_route_is_at_most_local_global_local) {
  const RouteSurvey survey(topology::dragonfly({1, 3, 2}), RoutingMethod::usual, 2);
  BOOST_TEST(!survey.can_deadlock());
  BOOST_TEST(survey.longest == 3U);
  BOOST_TEST(survey.distance_mismatches == 0U);
}

BOOST_AUTO_TEST_CASE(any_connected_graph_is_free_of_deadlock_with_any_channels) {
  std::uint32_t detours = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const RouteSurvey survey(ring_with_chords(28, 2 * seed, seed), RoutingMethod::usual, 1 + seed % 3);
    BOOST_TEST(!survey.can_deadlock(), "with seed " << seed);
    detours += survey.detours;
  }
  BOOST_TEST(detours > 0U, "no graph ran out of layers, so the last layer's routes went untested");
}

BOOST_AUTO_TEST_CASE(enough_channels_keep_every_path_shortest) {
  const RouteSurvey survey(ring_with_chords(32, 16, 1), RoutingMethod::usual, 4);
  BOOST_TEST(!survey.can_deadlock());
  BOOST_TEST(survey.detours == 0U);
}

BOOST_AUTO_TEST_CASE(up_down_routing_goes_the_long_way_round_a_ring) {
  // In a ring of 8 routers, router 4 is opposite the root, so 3 can reach 5 only through the root.
  const RouteSurvey survey(topology::torus({8}), RoutingMethod::up_down, 1);
  BOOST_TEST(!survey.can_deadlock());
  BOOST_TEST(survey.longest >= 6U);
  BOOST_TEST(survey.distance_mismatches == 0U);
}

BOOST_AUTO_TEST_CASE(the_survey_finds_the_deadlock_of_a_ring_routed_as_a_tree) {
  topology::Topology ring = topology::torus({6});
  ring.family = topology::Family::fat_tree;
  BOOST_TEST(RouteSurvey(ring, RoutingMethod::usual, 2).can_deadlock());
}

BOOST_AUTO_TEST_SUITE_END()

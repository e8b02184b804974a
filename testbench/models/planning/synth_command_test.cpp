#include <map>
#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/scenario/topology_source.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(synth_command)

namespace bench = lightloom::testbench;
using lightloom::scenario::Value;
using NodePairs = std::multiset<std::pair<std::int64_t, std::int64_t>>;

const Value::List& items(const Value& list) { return std::get<Value::List>(list.content()); }
std::int64_t as_integer(const Value& number) { return std::get<std::int64_t>(number.content()); }

/// Traces a printed plan independently of the library. Each switch connection is a segment between two wires,
/// and the two segments that end on the same cable are spliced.
NodePairs links_made(const bench::Outcome& plan, std::size_t setting) {
  std::vector<std::pair<Value, Value>> segments;
  for (const Value& link : plan.list("fixed_links")) segments.emplace_back(items(link)[0], items(link)[1]);
  for (const Value& each : plan.list("switches")) {
    const Value::List& joins = items(items(*each.find("settings"))[setting]);
    for (std::size_t left = 0; left < joins.size(); ++left) {
      if (std::holds_alternative<std::monostate>(joins[left].content())) continue;
      segments.emplace_back(items(*each.find("left")).at(left),
                            items(*each.find("right")).at(as_integer(joins[left])));
    }
  }
  NodePairs links;
  std::map<std::string, std::int64_t> open_cables;
  for (auto [node, other] : segments) {
    if (std::holds_alternative<std::string>(node.content())) std::swap(node, other);
    const auto* cable = std::get_if<std::string>(&other.content());
    if (cable != nullptr && open_cables.emplace(*cable, as_integer(node)).second) continue;
    links.insert(std::minmax({as_integer(node), cable != nullptr ? open_cables[*cable] : as_integer(other)}));
  }
  return links;
}

/// Runs `synth`, and checks that the plan makes each topology within the radix.
bench::Outcome synth(const std::string& names, std::size_t radix, const std::string& options = "") {
  bench::Outcome plan =
      bench::lightloom("synth --json " + names + " --radix " + std::to_string(radix) + options);
  BOOST_REQUIRE_MESSAGE(plan.exit_status == 0, plan.err);
  BOOST_TEST(plan.number("switch_count") == static_cast<double>(plan.list("switches").size()));
  for (const Value& each : plan.list("switches"))
    BOOST_TEST(std::max(items(*each.find("left")).size(), items(*each.find("right")).size()) <= radix);
  for (std::size_t setting = 0; setting < plan.list("topologies").size(); ++setting) {
    const auto number = [&](std::uint32_t node) -> std::int64_t {
      return plan.json.find("renumbering") != nullptr
                 ? as_integer(items(plan.list("renumbering")[setting])[node])
                 : node;
    };
    const auto graph =
        lightloom::scenario::load_topology(std::get<std::string>(plan.list("topologies")[setting].content()));
    NodePairs wanted;
    for (const auto [low, high] : graph.links) wanted.insert(std::minmax({number(low), number(high)}));
    BOOST_TEST((links_made(plan, setting) == wanted));
  }
  return plan;
}

struct PublishedRow {
  std::size_t radix;
  double candidates;  ///< Table 2 of the thesis.
  double switches;    ///< 16 changed links, divided by the radix.
};
constexpr std::array<PublishedRow, 7> published{
    {{2, 16, 8}, {4, 80, 4}, {6, 176, 3}, {8, 233, 2}, {10, 176, 2}, {12, 88, 2}, {16, 1, 1}}};

BOOST_AUTO_TEST_CASE(the_thesis_method_reproduces_table_2) {
  for (const PublishedRow& row : published) {
    const bench::Outcome plan = synth("hypercube:4 torus:4x4", row.radix, " --method thesis");
    BOOST_TEST(plan.number("link_deltas") == 64);
    BOOST_TEST(plan.number("candidates") == row.candidates);
    BOOST_TEST(plan.number("switch_count") == row.switches);
  }
}

BOOST_AUTO_TEST_CASE(hypercube_to_torus_takes_the_fewest_switches) {
  for (const PublishedRow& row : published) {
    const bench::Outcome plan = synth("hypercube:4 torus:4x4", row.radix);
    BOOST_TEST(plan.number("switch_count") == row.switches);
    BOOST_TEST(plan.number("lower_bound") == row.switches);
    BOOST_TEST(plan.number("cable_count") == 0);
  }
  BOOST_TEST(synth("hypercube:10 torus:4x4x4x4x4", 16).number("switch_count") == 160);
}

BOOST_AUTO_TEST_CASE(renumbered_they_need_none) {
  BOOST_TEST(synth("hypercube:4 torus:4x4", 4, " --relabel").number("switch_count") == 0);
  BOOST_TEST(synth("hypercube:4 torus:4x4", 4, " --relabel --method thesis").number("switch_count") == 0);
  BOOST_TEST(synth("hypercube:10 torus:4x4x4x4x4", 16, " --relabel").number("switch_count") == 0);
  BOOST_TEST(synth("hypercube:4 torus:4x4 mesh:4x4", 4, " --relabel").list("fixed_links").size() == 24U);
  BOOST_TEST(bench::lightloom("synth hypercube:2 torus:4 --radix 2 --relabel").says("torus:4 moves"));
}

BOOST_AUTO_TEST_CASE(three_topologies_and_unequal_degrees_reach_the_lower_bound) {
  for (const std::size_t radix : {2, 4, 8, 16}) {
    for (const char* names : {"hypercube:4 torus:4x4 mesh:4x4", "fat-tree:4 dragonfly-plus:4"})
      BOOST_TEST(synth(names, radix).number("switch_count") == 16.0 / static_cast<double>(radix));
  }
}

BOOST_AUTO_TEST_CASE(cables_are_printed_by_name) {
  BOOST_TEST(synth("torus:5x7 torus:7x5", 2).number("cable_count") > 0);
}

BOOST_AUTO_TEST_CASE(a_refusal_names_a_radix_that_works) {
  const std::string names = "hypercube:6 torus:8x8 torus:4x4x4";
  bench::check_refused("synth --radix 2 " + names, {"no plan", "radix 3 has one"});
  synth(names, 3);
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused) {
  bench::check_refused("synth hypercube:3 torus:4x4 --radix 4", {"hypercube:3 has 8", "torus:4x4 has 16"});
  bench::check_refused("synth hypercube:3 torus:4x4 --radix 4 --relabel", {"hypercube:3 has 8"});
  bench::check_refused("synth hypercube:4 --radix 4", {"topologies, not 1"});
  for (const std::string radix : {"1", "0", "2.5", "many", "4294967298"})
    bench::check_refused("synth hypercube:4 torus:4x4 --radix " + radix, {"--radix " + radix, "from 2"});
  bench::write_file("a.dot", "graph { a -- b -- c }");
  bench::write_file("b.dot", "graph { a -- d -- b }");
  bench::check_refused("synth a.dot b.dot --radix 2", {"node c", "node d"});
}

BOOST_AUTO_TEST_CASE(the_thesis_method_states_its_limits) {
  const std::string command = "synth --method thesis --radix ";
  bench::check_refused(command + "4 hypercube:4 mesh:4x4", {"equal degrees", "node 0", "best"});
  bench::check_refused(command + "4 hypercube:4 torus:4x4 torus:4x4", {"two topologies"});
  bench::check_refused(command + "16 hypercube:10 torus:4x4x4x4x4", {"bound", "chaining"});
  bench::check_refused(command + "2 torus:5x7 torus:7x5", {"no group pairs"});
}

BOOST_AUTO_TEST_CASE(the_drawing_shows_each_topology_and_switch) {
  synth("hypercube:4 torus:4x4", 8, " --svg plan.svg");
  const std::string svg = bench::read_file("plan.svg");
  for (const char* text : {">wiring<", ">hypercube:4<", ">torus:4x4<", ">S0<", ">S1<"})
    BOOST_TEST(svg.find(text) != std::string::npos, text);
  BOOST_TEST(svg.find(">S2<") == std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

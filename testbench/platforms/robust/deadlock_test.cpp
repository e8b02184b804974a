#include <algorithm>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/support/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"
#include "lightloom/testbench/platforms/robust/scenario_draws.hpp"
#include "lightloom/testbench/platforms/robust/value_draws.hpp"
#include "lightloom/testbench/support/confined.hpp"

namespace lightloom::testbench {

BOOST_AUTO_TEST_SUITE(drawn_networks)

/// An overloaded packet network with the fewest virtual channels that its routing accepts.
class NetworkDraw {
 public:
  static constexpr int messages_per_node = 25;

  explicit NetworkDraw(std::uint64_t seed) : draw_(seed) {
    settings = fmt::format(
        "fabric.kind=packet workload.kind=traffic workload.messages={} workload.load=1 "
        "faults.unreachable=drop seed={}",
        messages_per_node, seed);
    draw_topologies();
    draw_routing();
    add("fabric.buffer_flits", draw_.one_of<int>({4, 4, 7, 8}));
    add("fabric.arbitration", draw_.one_of<const char*>({"arrival", "age"}));
    add("workload.message_bytes", draw_.one_of<int>({8, 32, 72}));
    add("workload.pattern", draw_.one_of<const char*>({"uniform", "uniform", "tornado", "hotspot"}));
    if (draw_.chance(0.2)) settings += " fabric.links=optical optics.rate_gbps=64 fabric.link_m=5";
    if (draw_.chance(0.7) && !topologies_.front().links.empty()) draw_failures();
  }

  std::string settings;
  std::string script;
  bool may_partition = false;

 private:
  void add(std::string_view key, const auto& value) { settings += fmt::format(" {}={}", key, value); }

  /// A connected graph, often with parallel links and unequal latencies.
  std::string draw_file(std::uint64_t routers) {
    const bool has_latencies = draw_.chance(0.5);
    std::string text = "a b cycles\n";
    for (std::uint64_t link = 1, links = routers + draw_.below(2 * routers); link < links; ++link) {
      const std::uint64_t high = link < routers ? link : 1 + draw_.below(routers - 1);
      text += fmt::format("{} {}", draw_.below(high), high);
      text += has_latencies ? fmt::format(" {}\n", 1 + draw_.below(12)) : "\n";
    }
    const std::string name = fmt::format("drawn{}.edges", topologies_.size());
    write_file(name, text);
    return scratch() / name;
  }

  void draw_topologies() {
    const auto family = draw_.one_of<const char*>(
        {"hypercube:4 torus:4x4 mesh:4x4 torus:16 mesh:2x8 file file", "file file file torus:4x4",
         "fat-tree:4 dragonfly-plus:4", "dragonfly:1x3x1 torus:3x4 mesh:12 torus:6x2", "dragonfly:2x4x2",
         "dragonfly:2x2x2", "torus:5x5 mesh:5x5", "leaf-spine:4x3x3", "crossbar:6"});
    std::vector<std::string> choices = scenario::split(family, " ");
    std::vector<std::string> names;
    for (std::uint64_t count = 1 + draw_.below(3); count > 0 && !choices.empty(); --count) {
      const auto chosen = choices.begin() + static_cast<std::ptrdiff_t>(draw_.below(choices.size()));
      names.push_back(*chosen == "file" ? draw_file(16) : *chosen);
      topologies_.push_back(scenario::load_topology(names.back()));
      choices.erase(chosen);
    }
    add("fabric.topology", names.front());
    if (names.size() == 1) return;
    std::ranges::rotate(names, names.begin() + 1);
    std::vector<std::uint64_t> times{draw_.below(150)};
    while (times.size() < names.size()) times.push_back(times.back() + 1 + draw_.below(150));
    add("fabric.reconfigure_to", scenario::joined(names, ","));
    add("fabric.reconfigure_at_ns", fmt::format("{}", fmt::join(times, ",")));
    add("fabric.reconfigure_pause", draw_.one_of<const char*>({"links", "links", "network"}));
    add("fabric.crosspoint_reconfigure_ns", draw_.below(100));
    add("fabric.radix", draw_.one_of<int>({3, 12}));
    if (draw_.chance(0.05)) settings += " fabric.relabel=true";
  }

  void draw_routing() {
    const std::vector<fabrics::RoutingAlgorithm> all = fabrics::built_in_routing_algorithms();
    const fabrics::RoutingAlgorithm& algorithm = all[draw_.below(all.size())];
    const auto accepts = [&](std::uint32_t vcs) {
      try {
        for (const topology::Topology& each : topologies_) algorithm.check(each, vcs);
        return true;
      } catch (const BadInput&) {
        return false;
      }
    };
    // A renumbered tree is routed as any other graph, which may take a second channel.
    std::uint32_t vcs = algorithm.name == "adaptive" && settings.ends_with("relabel=true") ? 2 : 1;
    while (!accepts(vcs)) ++vcs;
    add("fabric.routing", algorithm.name);
    add("fabric.vcs", vcs + (draw_.chance(0.2) ? 1 : 0));
  }

  void draw_failures() {
    std::vector<topology::Topology> left = topologies_;
    may_partition = settings.find("relabel") != std::string::npos;
    for (std::uint64_t count = 1 + draw_.below(4); count > 0; --count) {
      const topology::Link link = draw_.one_of(topologies_.front().links);
      const bool is_router = draw_.chance(0.15);
      const std::string target =
          is_router ? fmt::format("router:{}", link.low) : fmt::format("link:{}-{}", link.low, link.high);
      const std::uint64_t time = draw_.below(300);
      const bool is_new = script.find(target + "\n") == std::string::npos;
      if (is_new) script += fmt::format("{},fail,{}\n", time, target);
      if (is_new && draw_.chance(0.4))
        script += fmt::format("{},repair,{}\n", time + 1 + draw_.below(200), target);
      for (topology::Topology& each : left) std::erase(each.links, link);
      may_partition = may_partition || is_router;
    }
    for (const topology::Topology& each : left) {
      const std::vector<topology::Router> nodes = each.processor_routers();
      const std::vector<std::uint32_t> distances = distances_from(topology::Adjacency(each), nodes.front());
      for (const topology::Router router : nodes)
        may_partition = may_partition || distances[router] == topology::unreachable;
    }
    write_file("failures.csv", script);
    add("faults.script", "failures.csv");
    add("faults.detection_ns", draw_.one_of<int>({0, 7, 100}));
  }

  ValueDraws draw_;
  std::vector<topology::Topology> topologies_;
};

BOOST_AUTO_TEST_CASE(no_routing_deadlocks_under_failures_and_changes) {
  const DrawRange draws = draw_range(2000, 100);
  std::uint64_t with_losses = 0;
  for (std::uint64_t seed = draws.first; seed < draws.first + draws.count; ++seed) {
    const NetworkDraw network(seed);
    const ConfinedOutcome outcome = ConfinedRun("run --json " + network.settings).wait();
    BOOST_TEST_INFO_SCOPE("draw " << seed << ": " << network.settings << '\n'
                                  << network.script << outcome.err);
    BOOST_TEST(outcome.exit_status == 0);
    if (outcome.exit_status != 0) continue;
    const double dropped = outcome.number("messages.dropped");
    BOOST_TEST(outcome.number("messages.delivered") + dropped ==
               NetworkDraw::messages_per_node * outcome.number("nodes"));
    BOOST_TEST(outcome.text("status") == (dropped > 0 ? "degraded" : "ok"));
    if (!network.may_partition) BOOST_TEST(dropped == 0);
    if (network.script.empty()) BOOST_TEST(outcome.number("messages.retransmitted") == 0);
    with_losses += outcome.json.number("faults.lost_packets") > 0 ? 1 : 0;
  }
  if (draws.is_representative) BOOST_TEST(with_losses > draws.count / 4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench

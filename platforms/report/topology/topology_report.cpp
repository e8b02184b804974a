#include "lightloom/platforms/report/topology/topology_report.hpp"

#include <fmt/core.h>

#include "lightloom/platforms/scenario/phase.hpp"

namespace lightloom::report {

namespace {

topology::Distances measure_distances(const topology::Topology& topology) {
  scenario::Phase phase("measuring the distances");
  return distances_of(topology, phase.callback());
}

topology::Bisection find_bisection(const topology::Topology& topology) {
  const scenario::Phase phase("finding a bisection");
  return bisection_of(topology);
}

}  // namespace

TopologyReport::TopologyReport(const topology::Topology& topology)
    : topology_(topology), distances_(measure_distances(topology)), bisection_(find_bisection(topology)) {
  const topology::Adjacency adjacency(topology);
  for (topology::Router router = 0; router < topology.routers(); ++router) {
    min_degree_ = std::min(min_degree_, adjacency.degree(router));
    max_degree_ = std::max(max_degree_, adjacency.degree(router));
  }
  for (std::size_t link = 1; link < topology.links.size(); ++link)
    parallel_links_ += topology.links[link] == topology.links[link - 1] ? 1 : 0;
  for (const topology::LinkProperties& link : topology.link_properties) {
    longest_link_m_ = std::max(longest_link_m_, link.length_m);
    slowest_link_ns_ = std::max(slowest_link_ns_, link.latency_ns);
    slowest_link_cycles_ = std::max({slowest_link_cycles_, link.cycles[0], link.cycles[1]});
  }
}

scenario::Value TopologyReport::fields() const {
  using scenario::Value;
  Value fields;
  fields.set("schema", 1)
      .set("topology", topology_.name)
      .set("nodes", topology_.routers())
      .set("processors", topology_.processor_routers().size())
      .set("links", topology_.links.size())
      .set("parallel_links", parallel_links_)
      .set("degree", max_degree_)
      .set("min_degree", min_degree_)
      .set("connected", distances_.connected)
      .set("diameter", distances_.connected ? Value(distances_.diameter) : Value())
      .set("mean_distance", distances_.connected ? Value(distances_.mean) : Value())
      .set("distances_exact", distances_.exact)
      .set("bisection", bisection_.at_most)
      .set("bisection_exact", bisection_.exact())
      .set("bisection_at_least", bisection_.at_least)
      .set("warnings", Value::List(topology_.warnings.begin(), topology_.warnings.end()));
  if (longest_link_m_) fields.set("longest_link_m", *longest_link_m_);
  if (slowest_link_ns_) fields.set("slowest_link_ns", *slowest_link_ns_);
  if (slowest_link_cycles_ > 0) fields.set("slowest_link_cycles", slowest_link_cycles_);
  if (!topology_.labels.empty())
    fields.set("labels", Value::List(topology_.labels.begin(), topology_.labels.end()));
  return fields;
}

std::string TopologyReport::text() const {
  std::string text = topology_.name + "\n\n";
  const auto line = [&text](std::string_view topic, const std::string& figure) {
    text += fmt::format("  {:<15}{}\n", topic, figure);
  };
  line("nodes",
       fmt::format("{}, with {} processors", topology_.routers(), topology_.processor_routers().size()));
  line("links",
       fmt::format(
           "{}{}", topology_.links.size(),
           parallel_links_ > 0 ? fmt::format(", of which {} run beside another", parallel_links_) : ""));
  if (longest_link_m_) line("longest link", fmt::format("{:g} m", *longest_link_m_));
  if (slowest_link_ns_) line("slowest link", fmt::format("{:g} ns", *slowest_link_ns_));
  if (slowest_link_cycles_ > 0) line("slowest link", fmt::format("{} cycles", slowest_link_cycles_));
  line("degree", min_degree_ == max_degree_ ? std::to_string(max_degree_)
                                            : fmt::format("{} to {}", min_degree_, max_degree_));
  if (distances_.connected) {
    line("diameter", fmt::format("{}{}", distances_.exact ? "" : "at least ", distances_.diameter));
    line("mean distance",
         fmt::format("{:.3f}{}", distances_.mean, distances_.exact ? "" : ", from a sample"));
  } else {
    line("diameter", "none: it is disconnected");
  }
  if (bisection_.exact()) {
    line("bisection", fmt::format("{} (exact)", bisection_.at_most));
  } else {
    line("bisection",
         fmt::format("at most {} (upper bound){}", bisection_.at_most,
                     bisection_.at_least == 0 ? "" : fmt::format(", at least {}", bisection_.at_least)));
  }
  for (const std::string& warning : topology_.warnings) line("warning", warning);
  return text;
}

}  // namespace lightloom::report

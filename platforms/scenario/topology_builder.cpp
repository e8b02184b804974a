#include "lightloom/platforms/scenario/topology_builder.hpp"

#include <cmath>
#include <cstring>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_lines.hpp"

namespace lightloom::scenario {

topology::Router node_number(const std::string& word, const TextLines& lines) {
  const std::optional<topology::Router> number = parse_index(word, topology::max_routers);
  if (!number) {
    lines.reject("\"{:.40}\" is not a node number, which is a whole number from 0 to {}", word,
                 topology::max_routers - 1);
  }
  return *number;
}

topology::Router TopologyBuilder::node(const std::string& name) {
  const auto [entry, added] = numbers_.emplace(name, static_cast<topology::Router>(names_.size()));
  if (added) names_.push_back(name);
  if (names_.size() > topology::max_routers)
    refuse("{} has more than the limit of {} nodes", file_, topology::max_routers);
  return entry->second;
}

const std::string& TopologyBuilder::unit() {
  if (attribute_.unit != "auto") return attribute_.unit;
  const std::string name = lower_case(attribute_.name);
  const std::vector<std::string> words = split(name, "_-/ ()[]");
  if (!words.empty() && words.back() != "auto" &&
      std::ranges::count(split(link_units, " "), words.back()) > 0)
    return attribute_.unit = words.back();
  const bool is_time = name.find("latency") != std::string::npos || name.find("delay") != std::string::npos;
  warnings_.push_back(fmt::format("{}: {} has no unit, so it is read as {}; fabric.link_unit sets the unit",
                                  file_, name.empty() ? "the third column" : attribute_.name,
                                  is_time ? "a latency in ns" : "a length in metres"));
  return attribute_.unit = is_time ? "ns" : "m";
}

topology::LinkProperties TopologyBuilder::properties_from(std::string_view value, std::size_t line) {
  if (trimmed(value).empty()) return {};
  const bool is_length = unit() == "m" || unit() == "km";
  const bool is_cycles = unit() == "cycles";
  const double scale = unit() == "ms" ? 1e6 : unit() == "us" || unit() == "km" ? 1e3 : 1;
  // These limits keep a link's delay within a second.
  const double max = (is_cycles ? 1e6 : is_length ? 1e8 : 1e9) / scale;
  const auto number = static_cast<double>(parse_number(trimmed(value)).value_or(-1));
  if (number < (is_cycles ? 1 : 0) || number > max || (is_cycles && number != std::floor(number))) {
    refuse("{}: a link's {} is \"{:.40}\"; it must be a {} to {:g} {}", place(line),
           is_length ? "length" : "latency", value, is_cycles ? "whole number from 1" : "number from 0", max,
           unit());
  }
  const auto cycles = static_cast<std::uint32_t>(number);
  if (is_cycles) return {.cycles = {cycles, cycles}};
  if (is_length) return {.length_m = number * scale};
  return {.latency_ns = number * scale};
}

void TopologyBuilder::link(topology::Router from, topology::Router to, std::size_t line,
                           const topology::LinkProperties& properties) {
  numbered_routers_ = std::max({numbered_routers_, from + 1, to + 1});
  if (from == to) {
    if (self_loops_++ == 0)
      first_self_loop_ = fmt::format("{}: the self-loop at node {}", place(line), name_of(from));
    return;
  }
  listings_[{from, to}].push_back({line, properties});
  has_properties_ = has_properties_ || properties != topology::LinkProperties();
  if (++listed_ > topology::max_links)
    refuse("{} has more than the limit of {} links", file_, topology::max_links);
}

topology::LinkProperties TopologyBuilder::merged(const Listing& forward, const Listing& backward,
                                                 Ends ends) const {
  const auto either = [&](auto one, auto other) {
    if (one && other && one != other) {
      refuse("{}: the link from {} to {} has another length or latency where it is listed from its other end",
             place(forward.line), name_of(ends.first), name_of(ends.second));
    }
    return one ? one : other;
  };
  const topology::LinkProperties& one = forward.properties;
  const topology::LinkProperties& other = backward.properties;
  return {either(one.length_m, other.length_m),
          either(one.latency_ns, other.latency_ns),
          {either(one.cycles[0], other.cycles[1]), either(one.cycles[1], other.cycles[0])}};
}

topology::Topology TopologyBuilder::finish(topology::Router min_routers) {
  std::vector<std::string> labels = names_;
  std::ranges::sort(labels, [](const std::string& one, const std::string& other) {
    return strverscmp(one.c_str(), other.c_str()) < 0;
  });
  std::vector<topology::Router> rank(labels.size());
  bool labels_are_numbers = true;
  for (topology::Router router = 0; router < labels.size(); ++router) {
    rank[numbers_.at(labels[router])] = router;
    labels_are_numbers &= labels[router] == std::to_string(router);
  }

  const topology::Router routers =
      std::max({min_routers, numbered_routers_, static_cast<topology::Router>(labels.size())});
  if (routers == 0) refuse("{} has no nodes", file_);
  if (!attribute_.name.empty() && !has_properties_)
    refuse("{}: no link has a value of \"{}\"; check fabric.link_attribute", file_, attribute_.name);

  std::vector<topology::Link> links;
  std::vector<topology::LinkProperties> properties;
  for (const auto& [ends, forward] : listings_) {
    const auto reverse = listings_.find({ends.second, ends.first});
    const auto backward = reverse == listings_.end() ? std::span<const Listing>() : reverse->second;
    if (std::pair(forward.size(), ends.second) < std::pair(backward.size(), ends.first)) continue;
    const auto [from, to] = rank.empty() ? ends : std::pair(rank[ends.first], rank[ends.second]);
    for (std::size_t copy = 0; copy < forward.size(); ++copy) {
      links.push_back({from, to});
      if (has_properties_)
        properties.push_back(
            merged(forward[copy], copy < backward.size() ? backward[copy] : Listing(), ends));
    }
  }
  topology::Topology topology =
      topology::from_parallel_links(file_, routers, std::move(links), std::move(properties));
  topology.warnings = warnings_;
  if (self_loops_ > 0) {
    topology.warnings.push_back(
        first_self_loop_ +
        (self_loops_ == 1 ? " is skipped" : fmt::format(" and {} more are skipped", self_loops_ - 1)));
  }
  if (!labels_are_numbers) topology.labels = std::move(labels);
  return topology;
}

std::string TopologyBuilder::place(std::size_t line) const {
  return line == 0 ? file_ : fmt::format("{}:{}", file_, line);
}

std::string TopologyBuilder::name_of(topology::Router node) const {
  return names_.empty() ? std::to_string(node) : names_[node];
}

}  // namespace lightloom::scenario

#include "lightloom/platforms/scenario/topology_builder.hpp"

#include <cstring>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::scenario {

topology::Router TopologyBuilder::node(const std::string& name) {
  const auto [entry, added] = numbers_.emplace(name, static_cast<topology::Router>(names_.size()));
  if (added) names_.push_back(name);
  if (names_.size() > topology::max_routers)
    refuse("{} has more than the limit of {} nodes", file_, topology::max_routers);
  return entry->second;
}

void TopologyBuilder::link(topology::Router from, topology::Router to, std::size_t line) {
  if (from == to)
    refuse("{}: node {} has a self-loop; a link joins two different nodes", place(line), name_of(from));
  const auto [first, added] = line_of_link_.emplace(std::pair(from, to), line);
  if (!added) {
    refuse("{}: the link from {} to {} is given twice{}; two nodes can have only one link", place(line),
           name_of(from), name_of(to), line == 0 ? "" : fmt::format(", first on line {}", first->second));
  }
  if (line_of_link_.size() > topology::max_links)
    refuse("{} has more than the limit of {} links", file_, topology::max_links);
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

  auto routers = std::max(min_routers, static_cast<topology::Router>(labels.size()));
  std::vector<topology::Link> links;
  for (const auto& [ends, line] : line_of_link_) {
    const auto [from, to] = rank.empty() ? ends : std::pair(rank[ends.first], rank[ends.second]);
    routers = std::max(routers, links.emplace_back(topology::Link::between(from, to)).high + 1);
  }
  if (routers == 0) refuse("{} has no nodes", file_);
  topology::Topology topology = topology::from_links(file_, routers, std::move(links));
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

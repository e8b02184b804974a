#include "lightloom/models/fabrics/packet/active_routes.hpp"

#include <utility>

#include "lightloom/models/fabrics/packet/link_models.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {

ActiveRoutes::ActiveRoutes(std::uint64_t seed, const PacketConfig& config, bool reroutes)
    : seed_(seed), config_(config) {
  for (std::size_t topology = 0; topology < config.topologies.size(); ++topology)
    add_whole(topology, reroutes);
  whole_ = &wholes_.front();
  routing_ = whole_->routing.get();
}

void ActiveRoutes::add_whole(std::size_t topology, bool reroutes) {
  RoutedGraph& whole = wholes_.emplace_back(RoutedGraph{config_.topologies[topology]});
  const std::vector<LinkModel> models = link_models(config_, topology);
  std::uint64_t total = 0;
  bool is_uniform = true;
  for (const LinkModel& link : models) {
    total += std::uint64_t{link.cycles[0]} + link.cycles[1];
    is_uniform = is_uniform && link.cycles[0] == models[0].cycles[0] && link.cycles[1] == link.cycles[0];
  }
  whole.mean_link_cycles = models.empty() ? 0 : (total + models.size()) / (2 * models.size());
  std::vector<topology::LinkProperties>& properties = whole.graph.link_properties;
  properties.resize(is_uniform ? 0 : models.size());
  for (std::size_t link = 0; link < properties.size(); ++link) properties[link].cycles = models[link].cycles;

  RoutingAlgorithm algorithm = config_.algorithm();
  if (algorithm.check) algorithm.check(whole.graph, config_.link.vcs);
  // A dragonfly+ has only tree paths between its nodes, but not from its aggregation routers.
  if (reroutes && algorithm.routes_any_graph && whole.graph.family == topology::Family::dragonfly_plus) {
    whole.graph.family = topology::Family::custom;
    algorithm = algorithm_for_any_graph(whole.graph);
  }
  whole.routing = make(algorithm, whole.graph);
}

RoutingAlgorithm ActiveRoutes::algorithm_for_any_graph(const topology::Topology& graph) const {
  const RoutingAlgorithm chosen = config_.algorithm();
  RoutingAlgorithm shortest =
      built_in_routing_algorithms().at(static_cast<std::size_t>(RoutingMethod::shortest));
  try {
    if (chosen.routes_any_graph && chosen.check) chosen.check(graph, config_.link.vcs);
    return chosen.routes_any_graph ? chosen : shortest;
  } catch (const BadInput&) {
    return shortest;
  }
}

std::unique_ptr<Routing> ActiveRoutes::make(const RoutingAlgorithm& algorithm,
                                            const topology::Topology& graph) {
  return algorithm.make(graph, config_.link.vcs, core::Random(seed_, "routing", routings_made_++));
}

bool ActiveRoutes::uses_exactly(const std::vector<std::uint32_t>& links) const {
  return part_ ? links == part_links_ : links.size() == whole_->graph.links.size();
}

void ActiveRoutes::select(std::uint32_t topology, std::vector<std::uint32_t> links) {
  topology_ = topology;
  whole_ = &wholes_.at(topology);
  routing_ = whole_->routing.get();
  part_.reset();
  components_.clear();
  const topology::Topology& whole = whole_->graph;
  if (links.size() == whole.links.size()) return;

  part_ = std::make_unique<RoutedGraph>();
  topology::Topology& graph = part_->graph;
  graph = {.name = "what is left of " + whole.name, .processors = whole.processors};
  for (const std::uint32_t link : links) {
    graph.links.push_back(whole.links[link]);
    if (!whole.link_properties.empty()) graph.link_properties.push_back(whole.link_properties[link]);
  }
  part_->routing = make(algorithm_for_any_graph(graph), graph);
  routing_ = part_->routing.get();
  part_links_ = std::move(links);
  components_ = components_of(graph);
}

std::uint64_t ActiveRoutes::idle_cycles(topology::Router from, topology::Router to) const {
  Routing& routing = *whole_->routing;
  const std::uint64_t links = routing.distance(from, to);
  const std::optional<std::uint64_t> weighed =
      whole_->graph.link_properties.empty() ? std::nullopt : routing.link_cycles(from, to);
  return (links + 1) * config_.router_cycles + weighed.value_or(links * whole_->mean_link_cycles);
}

}  // namespace lightloom::fabrics

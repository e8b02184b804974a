// What failed and degraded parts do to a SCOPIN network, and the routes around them.

#include <fmt/core.h>

#include "lightloom/models/fabrics/scopin/scopin_network.hpp"

namespace lightloom::fabrics {

void ScopinNetwork::update_routes(core::NodeId node) {
  if (routes_.empty()) return;
  if (context_.now() >= latest_routes_expire_) {
    latest_routes_ = routes_around_known_failures();
    latest_routes_expire_ = context_.failures.next_detection();
  }
  routes_[node] = latest_routes_;
}

std::shared_ptr<const FibreTorus> ScopinNetwork::routes_around_known_failures() const {
  auto routes = std::make_shared<FibreTorus>(config_.torus);
  std::vector<FibreTorus::Link> links;
  for (std::uint32_t fibre = 0; fibre < routes->fibres(); ++fibre) {
    const FibreTorus::Link link{routes->near_end(fibre), routes->far_end(fibre)};
    if (context_.failures.is_known_down({core::link_id(link.first, link.second)})) links.push_back(link);
  }
  std::vector<std::uint32_t> routing_nodes;
  for (std::uint32_t cluster = 0; cluster < clusters_; ++cluster) {
    if (context_.failures.is_known_down({core::router_id(cluster)})) routing_nodes.push_back(cluster);
  }
  routes->fail(links, routing_nodes);
  return routes;
}

std::optional<std::string> ScopinNetwork::failure_before(const core::Packet& packet) const {
  const auto is_down = [this](core::PartId part) {
    return !routes_.empty() && context_.failures.is_known_down({part});
  };
  if (config_.failed_lasers.contains(packet.source) || is_down(core::laser_id(packet.source)))
    return fmt::format("the laser of node {} has failed", packet.source);
  const std::uint32_t from = cluster_of(packet.source);
  const std::uint32_t to = cluster_of(packet.destination);
  for (const std::uint32_t end : {from, to}) {
    if (is_down(core::coupler_id(end))) return fmt::format("the star of cluster {} has failed", end);
  }
  const FibreTorus& routes = routes_of(packet.source);
  if (routes.distance(from, to) != FibreTorus::unreachable) return std::nullopt;
  for (const std::uint32_t end : {from, to}) {
    if (routes.has_failed(end)) return fmt::format("the routing node of cluster {} has failed", end);
  }
  return fmt::format("no working fibres lead from cluster {} to cluster {}", from, to);
}

core::ErrorRate ScopinNetwork::error_rate_of(std::uint32_t fibres, double loss_db) {
  if (loss_db == 0 && fibres < error_rates_.size()) return error_rates_[fibres];
  return degraded_.error_rate(config_.optics, fibres, loss_db, [&] { return config_.path(fibres); });
}

bool ScopinNetwork::survives_medium(Burst& burst, devices::Light& entering) {
  const auto pass = [&](core::PartId part) {
    burst.damage.add(
        context_.failures.damage({part}, entering.start, entering.end() + flight_through(burst.medium)));
  };
  const std::uint32_t source_cluster = cluster_of(entering.source);
  if (burst.medium >= clusters_) {
    const std::uint32_t near = config_.torus.near_end(burst.medium - clusters_);
    const std::uint32_t far = config_.torus.far_end(burst.medium - clusters_);
    if (near == source_cluster) pass(core::router_id(near));
    pass(core::link_id(near, far));
    pass(core::router_id(far));
  } else {
    if (burst.medium == source_cluster) pass(core::laser_id(entering.source));
    pass(core::coupler_id(burst.medium));
  }
  if (burst.medium == cluster_of(entering.packet->destination))
    entering.error_rate =
        error_rate_of(burst.routes->distance(source_cluster, burst.medium), burst.damage.loss_db);
  return !burst.damage.failure;
}

// A burst that has also collided is sent again by the access method, and must not be reported twice.
void ScopinNetwork::end_destroyed_burst(std::uint64_t number) {
  const Burst burst = bursts_.take(number);
  if (!burst.lost) observer_.destroyed(burst.light.packet, *burst.damage.failure);
}

}  // namespace lightloom::fabrics

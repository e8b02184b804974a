#pragma once

#include <memory>
#include <optional>

#include "lightloom/models/fabrics/packet/routing.hpp"

namespace lightloom::fabrics {

/// Minimal adaptive routing by Duato's protocol. A packet may take any minimal hop on the adaptive channels.
/// Whenever none of those has room, it is offered the topology's usual route on the lowest channels.
///
/// Under cut-through switching a waiting packet holds only one buffer. It enters the escape channels as if it
/// had been injected there, and they are free of deadlock on their own, so every buffer drains. A packet
/// whose escape hop was not minimal stays in the escape channels, which rules out livelock.
class AdaptiveRouting final : public Routing {
 public:
  AdaptiveRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random);

  static std::uint32_t min_vcs(const topology::Topology& topology);
  /// The method that gives its distances.
  static RoutingMethod tables_of(const topology::Topology& topology);

  devices::Turn route(const RouteRequest& request) override;
  std::uint32_t distance(topology::Router from, topology::Router to) override {
    return hops_->distance(from, to);
  }

 private:
  /// A packet's `state`. The router follows the latest turn, so that tells which channel the packet arrived
  /// on.
  struct State {
    std::uint32_t router = 0;  ///< One more than the router that the other members are for.
    std::uint8_t escape_state_in = 0;
    std::uint8_t escape_state_out = 0;
    bool leaves_on_detour = false;
    bool is_confined = false;
  };

  /// The least congested minimal hop. With `needs_room`, only one whose adaptive channels can take the
  /// packet.
  std::optional<std::uint16_t> best_minimal_hop(const RouteRequest& request, bool needs_room);

  topology::Adjacency adjacency_;
  std::uint8_t vcs_;
  std::uint8_t escape_vcs_;  ///< 0 on a tree.
  core::Random random_;
  std::unique_ptr<Routing> hops_;
  std::unique_ptr<Routing> escape_;
};

}  // namespace lightloom::fabrics

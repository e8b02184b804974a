#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/topology/generators.hpp"

namespace lightloom::fabrics {

/// Routes to a random intermediate router and then to the target, each by the topology's usual routing. On a
/// dragonfly the intermediate is the first router reached in a random third group.
///
/// Each phase is free of deadlock alone. The second has virtual channels that the first never uses, and a
/// packet in the second may always take one of those, so waiting runs only from the first phase to the
/// second.
class ValiantRouting : public Routing {
 public:
  ValiantRouting(const topology::Topology& topology, std::uint32_t vcs, core::Random random);

  static std::uint32_t min_vcs(const topology::Topology& topology);
  static RoutingMethod tables_of(const topology::Topology& /*topology*/) { return RoutingMethod::usual; }

  devices::Turn route(const RouteRequest& request) override;
  bool ejects(const RouteRequest& request) override;
  std::uint32_t distance(topology::Router from, topology::Router to) override {
    return second_->distance(from, to);
  }
  std::optional<std::uint64_t> link_cycles(topology::Router from, topology::Router to) override {
    return second_->link_cycles(from, to);
  }

 protected:
  /// A packet's `state` is one of these, or else its intermediate router plus `first_phase`.
  static constexpr std::uint64_t undecided = 0, second_phase = 1, first_phase = 2;

  /// Returns `at` itself where there is no other choice.
  topology::Router draw_intermediate(topology::Router at, topology::Router target);
  devices::Turn first_phase_turn(topology::Router at, topology::Router intermediate, std::uint8_t& state) {
    return first_->turn(at, intermediate, state);
  }
  devices::Turn second_phase_turn(topology::Router at, topology::Router target, std::uint8_t& state);

 private:
  void update_phase(const RouteRequest& request);

  std::optional<topology::DragonflyShape> dragonfly_;
  std::uint8_t first_phase_vcs_ = 0;  ///< The second phase's channels start after these; 0 on a dragonfly.
  core::Random random_;
  std::unique_ptr<Routing> first_;
  std::unique_ptr<Routing> second_;
  std::vector<topology::Router> components_;
  std::map<topology::Router, std::vector<topology::Router>>
      candidates_;  ///< The routers with nodes, by component.
};

/// UGAL-L. At a packet's first router, it compares the minimal route with one Valiant route, each by its
/// first link's queue times its length. A minimal packet starts in the second phase, so Valiant's argument
/// holds.
class UgalRouting final : public ValiantRouting {
 public:
  using ValiantRouting::ValiantRouting;

  devices::Turn route(const RouteRequest& request) override;
  bool ejects(const RouteRequest& /*request*/) override { return true; }
};

}  // namespace lightloom::fabrics

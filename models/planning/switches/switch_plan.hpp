#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lightloom/models/topology/topology.hpp"

namespace lightloom::planning {

/// What a switch's port is wired to.
struct SwitchPort {
  enum class Kind : std::uint8_t { free, node, cable };

  Kind kind = Kind::free;
  std::uint32_t index = 0;  ///< The router, or the cable: exactly two ports bear each cable's number.

  bool operator==(const SwitchPort&) const = default;
};

/// A crosspoint joins ports on its left to ports on its right, one to one, in both directions.
struct Switch {
  /// For each left port, the right port joined to it.
  using Setting = std::vector<std::optional<std::uint32_t>>;

  std::vector<SwitchPort> left;
  std::vector<SwitchPort> right;
  std::vector<Setting> settings;  ///< One a topology.
};

/// Wiring that becomes each of several topologies when its switches are set.
struct SwitchPlan {
  std::uint32_t radix = 0;  ///< The most ports on one side of a switch.
  std::vector<topology::Link> fixed_links;
  std::vector<Switch> switches;
  std::uint32_t cables = 0;
  std::uint32_t lower_bound = 0;  ///< No plan has fewer switches.
};

/// A link that is made through switches.
struct Circuit {
  struct Crossing {
    std::uint32_t switch_index = 0;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
    bool rightwards = true;  ///< On the way from `from` to `to`, it enters on the left.
  };

  topology::Router from = 0;
  topology::Router to = 0;
  std::vector<Crossing> crossings;  ///< In order; a cable leads from each to the next.
};

/// The links that the switches make when set for topology number `setting`, followed through the cables.
std::vector<Circuit> circuits_of(const SwitchPlan& plan, std::size_t setting);

/// What is wrong with a plan, if anything. Each setting must make exactly its topology, no switch may exceed
/// the radix, and no router may have more ports than its highest degree.
std::optional<std::string> fault_in(const SwitchPlan& plan, std::span<const topology::Topology> topologies);

/// A checked plan for two or more topologies on the same routers. Throws BadInput if the routers
/// differ, if the radix is below 2, or if three or more find no plan; then it names a radix that has one.
SwitchPlan synthesise(std::span<const topology::Topology> topologies, std::uint32_t radix);

}  // namespace lightloom::planning

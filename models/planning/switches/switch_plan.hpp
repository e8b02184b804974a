#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lightloom/models/support/progress.hpp"
#include "lightloom/models/topology/topology.hpp"

namespace lightloom::planning {

/// What a switch's port is wired to.
struct SwitchPort {
  enum class Kind : std::uint8_t { free, node, cable };

  Kind kind = Kind::free;
  std::uint32_t index = 0;  ///< The router or cable number. Each cable appears on exactly two ports.

  bool operator==(const SwitchPort&) const = default;
};

/// A crosspoint joins ports on its left to ports on its right, one to one, in both directions.
struct Switch {
  /// For each left port, the right port joined to it.
  using Setting = std::vector<std::optional<std::uint32_t>>;

  std::vector<SwitchPort> left;
  std::vector<SwitchPort> right;
  std::vector<Setting> settings;  ///< One per topology.
};

/// Wiring that implements each of several topologies, depending on the switch settings.
struct SwitchPlan {
  std::uint32_t radix = 0;  ///< The maximum number of ports per side of a switch.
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
    bool rightwards = true;  ///< Whether the path from `from` to `to` enters on the left.
  };

  topology::Router from = 0;
  topology::Router to = 0;
  std::vector<Crossing> crossings;  ///< In order; a cable leads from each to the next.
};

/// The links that the switches make when set for topology number `setting`, followed through the cables.
std::vector<Circuit> circuits_of(const SwitchPlan& plan, std::size_t setting);

/// Describes the first error in a plan, if any. Each setting must produce exactly its topology, no switch may
/// exceed the radix, and no router may have more ports than its highest degree.
std::optional<std::string> fault_in(const SwitchPlan& plan, std::span<const topology::Topology> topologies);

/// Returns a verified plan for two or more topologies on the same routers. Throws BadInput if the routers
/// differ, if the radix is below 2, or if no plan is found for three or more topologies. In the last case the
/// message names a radix that works.
SwitchPlan synthesise(std::span<const topology::Topology> topologies, std::uint32_t radix);

/// As above, but no link passes through more than `max_passes` switches. No plan needs more than 2. A limit
/// of 1 rules out cables, and may need a higher radix.
SwitchPlan synthesise(std::span<const topology::Topology> topologies, std::uint32_t radix,
                      std::uint32_t max_passes, const ProgressCallback& progress = {});

/// A plan for one topology, in which every link passes through one switch.
SwitchPlan switch_every_link(const topology::Topology& topology, std::uint32_t radix);

/// The most switches that any link passes through, under any setting.
std::uint32_t max_passes_of(const SwitchPlan& plan);

}  // namespace lightloom::planning

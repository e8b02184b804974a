#pragma once

#include "lightloom/models/planning/switches/switch_plan.hpp"

namespace lightloom::planning {

struct ThesisCounts {
  std::uint64_t link_deltas = 0;
  std::uint64_t candidates = 0;  ///< Chains that fill a switch and pass the three filters.
  std::uint64_t composites = 0;  ///< Sets of shorter chains that fill a switch together.
};

struct ThesisPlan {
  SwitchPlan plan;
  ThesisCounts counts;
};

inline constexpr std::uint64_t thesis_step_limit = 20'000'000;

/// The method of Edgar Pan, "Crosspoint Switches for Reconfigurable Networks": list every group pair that
/// could fill a switch, and select from the list. Throws BadInput unless there are two topologies with equal
/// degrees, if the search would exceed `step_limit`, or if no selection exists.
ThesisPlan synthesise_by_thesis(std::span<const topology::Topology> topologies, std::uint32_t radix,
                                std::uint64_t step_limit = thesis_step_limit);

}  // namespace lightloom::planning

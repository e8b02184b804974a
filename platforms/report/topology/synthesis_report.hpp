#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lightloom/models/planning/switches/thesis_synthesis.hpp"
#include "lightloom/models/topology/renumbering.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// What switch synthesis found. docs/synthesis.md lists its fields.
struct Synthesis {
  std::vector<topology::Topology> topologies;     ///< Under the plan's node numbers.
  std::vector<topology::Renumbering> numberings;  ///< One a topology, or none if they were not renumbered.
  planning::SwitchPlan plan;
  std::optional<planning::ThesisCounts> thesis;

  /// A port as the text and the drawing name it.
  std::string name_of(const planning::SwitchPort& port) const;
};

scenario::Value fields_of(const Synthesis& synthesis);
std::string to_text(const Synthesis& synthesis);

}  // namespace lightloom::report

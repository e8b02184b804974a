#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lightloom/models/planning/switches/thesis_synthesis.hpp"
#include "lightloom/models/topology/renumbering.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// The result of switch synthesis. docs/reference/synthesis.md lists its fields.
struct Synthesis {
  std::vector<topology::Topology> topologies;     ///< These use the plan's node numbers.
  std::vector<topology::Renumbering> numberings;  ///< One per topology, or empty without renumbering.
  planning::SwitchPlan plan;
  std::optional<planning::ThesisCounts> thesis;

  /// The name of a port in the text report and the drawing.
  std::string name_of(const planning::SwitchPort& port) const;
};

scenario::Value fields_of(const Synthesis& synthesis);
std::string to_text(const Synthesis& synthesis);

}  // namespace lightloom::report

#pragma once

#include <span>
#include <string>

#include "lightloom/platforms/drawing/topology_drawing.hpp"
#include "lightloom/platforms/report/topology/synthesis_report.hpp"

namespace lightloom::report {

using drawing::to_svg;

/// Draws the physical wiring, each configured topology, and each switch with its settings.
std::string to_svg(const Synthesis& synthesis);
/// Throws BadInput if these topologies alone are too large to draw, whatever their plan.
void require_drawable(std::span<const topology::Topology> topologies);

}  // namespace lightloom::report

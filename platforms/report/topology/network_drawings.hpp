#pragma once

#include <string>

#include "lightloom/platforms/drawing/topology_drawing.hpp"
#include "lightloom/platforms/report/topology/synthesis_report.hpp"

namespace lightloom::report {

using drawing::to_svg;

/// Draws the physical wiring, each configured topology, and each switch with its settings.
std::string to_svg(const Synthesis& synthesis);

}  // namespace lightloom::report

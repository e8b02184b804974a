#pragma once

#include <string>

#include "lightloom/platforms/drawing/topology_drawing.hpp"
#include "lightloom/platforms/report/topology/synthesis_report.hpp"

namespace lightloom::report {

using drawing::to_svg;

/// The system's wiring, each topology that it becomes, and each switch with its settings.
std::string to_svg(const Synthesis& synthesis);

}  // namespace lightloom::report

#pragma once

#include <string>

#include "lightloom/platforms/report/synthesis_report.hpp"

namespace lightloom::report {

/// Routers with processors are shaded.
std::string to_svg(const topology::Topology& topology);

/// The system's wiring, each topology that it becomes, and each switch with its settings.
std::string to_svg(const Synthesis& synthesis);

}  // namespace lightloom::report

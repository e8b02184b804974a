#pragma once

#include <string>

#include "lightloom/models/topology/topology.hpp"

namespace lightloom::drawing {

/// Routers with processors are shaded.
std::string to_svg(const topology::Topology& topology);

}  // namespace lightloom::drawing

#pragma once

#include <string>
#include <vector>

#include "lightloom/models/planning/torus/torus_compiler.hpp"

namespace lightloom::planning {

/// The algorithm names other than "auto" for a sum, an all-reduce or a broadcast. Empty for other operations.
std::vector<std::string> torus_collective_algorithms(Operation operation);

/// The processors form a grid of one dimension fewer than the torus. These schedules work along one of its
/// dimensions at a time, in which any processor is one lap from any other.
TorusPlan compile_torus_collective(TorusShape shape, const Collective& collective);

}  // namespace lightloom::planning

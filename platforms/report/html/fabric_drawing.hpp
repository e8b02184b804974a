#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

struct FabricDrawing {
  std::string svg;
  std::string caption;  ///< How to read it, and what it leaves out.
};

/// The wiring of the fabric in a scenario's resolved keys. The drawing of a large one leaves parts out.
/// Throws BadInput if there is no drawing to be had.
FabricDrawing draw_fabric(const scenario::Value& keys, std::span<const std::filesystem::path> inputs);

}  // namespace lightloom::report

#include "lightloom/platforms/drawing/network_shapes.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"

namespace lightloom::systems {

using namespace drawing;

scenario::FabricDrawing draw_sparse_torus(const planning::TorusShape& shape) {
  GraphDrawing drawing("");
  const ElidedRange side(shape.side, 8);
  add_torus(drawing, side, side, {64, 52}, [&](std::uint32_t column, std::uint32_t row, Point place) {
    const std::uint32_t position = row * shape.side + column;
    return drawing.node(std::to_string(position), shape.level_of(position) == 0 ? processor_style : "",
                        place);
  });
  const std::string plane = shape.dims > 2 ? fmt::format(" This is the first of {} planes.",
                                                         shape.positions() / (shape.side * shape.side))
                                           : "";
  return {drawing.svg(),
          fmt::format("{} routers, by position; the {} with a processor are shaded. Light travels right "
                      "along x1 and down along x2, and wraps round.{}",
                      shape.positions(), shape.processors(), plane)};
}

}  // namespace lightloom::systems

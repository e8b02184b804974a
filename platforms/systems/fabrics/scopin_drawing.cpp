#include "lightloom/platforms/drawing/network_shapes.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"

namespace lightloom::systems {

using namespace drawing;

scenario::FabricDrawing draw_scopin(std::uint32_t cluster_size, std::uint32_t rows, std::uint32_t cols) {
  constexpr Point pitch{72, 54};
  GraphDrawing drawing("");
  const ElidedRange across(cols, 5);
  const ElidedRange down(rows, 5);
  add_torus(drawing, across, down, pitch, [&](std::uint32_t column, std::uint32_t row, Point place) {
    return drawing.node(std::to_string(row * cols + column), fmt::format("{} width=0.5", device_style),
                        place);
  });
  const Point centre{pitch.x * across.width() + 110, -pitch.y * (down.width() - 1) / 2};
  add_star(drawing, "star", cluster_size, centre, light_style);
  drawing.caption("inside cluster 0", caption_colour, {centre.x, centre.y + 112});
  return {drawing.svg(), fmt::format("{} x {} clusters on a torus of fibres. Each has {} nodes on a star.",
                                     rows, cols, cluster_size)};
}

}  // namespace lightloom::systems

#include "lightloom/platforms/drawing/network_shapes.hpp"

#include <cmath>
#include <numbers>

#include <fmt/core.h>

namespace lightloom::drawing {

void add_torus(GraphDrawing& drawing, const ElidedRange& columns, const ElidedRange& rows, Point pitch,
               const TorusNode& add_node, bool wraps) {
  const auto place = [&](std::size_t index) {
    return Point{pitch.x * columns.place(index % columns.size()),
                 -pitch.y * rows.place(index / columns.size())};
  };
  std::vector<GraphDrawing::Node> shapes;
  for (const std::uint32_t row : rows.numbers) {
    for (const std::uint32_t column : columns.numbers)
      shapes.push_back(add_node(column, row, place(shapes.size())));
  }
  const auto link_on = [&](std::size_t index, const ElidedRange& ring, std::size_t stride) {
    const std::size_t along = index / stride % ring.size();
    const std::size_t first = index - along * stride;
    if (along + 1 < ring.size()) {
      drawing.line(shapes[index], shapes[index + stride],
                   fmt::format("{} {}", light_style, ring.follows_gap(along + 1) ? "style=dotted" : ""));
    } else if (wraps && ring.size() > 2) {
      drawing.arc(shapes[first], place(first), shapes[index], place(index),
                  0.42 * (stride == 1 ? pitch.y : pitch.x), "color=\"#0072b255\"");
    }
  };
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    link_on(index, columns, 1);
    link_on(index, rows, columns.size());
  }
}

Point on_circle(const ElidedRange& ring, std::size_t index, Point centre, double radius) {
  const double angle = 2 * std::numbers::pi * ring.place(index) / ring.width();
  return {centre.x + radius * std::sin(angle), centre.y + radius * std::cos(angle)};
}

void add_star(GraphDrawing& drawing, std::string_view hub_label, std::uint32_t nodes, Point centre,
              std::string_view style) {
  const ElidedRange ring(nodes, 12);
  const GraphDrawing::Node hub = drawing.node(hub_label, device_style, centre);
  for (std::size_t index = 0; index < ring.size(); ++index) {
    const Point place = on_circle(ring, index, centre, 80);
    drawing.line(hub, drawing.node(std::to_string(ring.numbers[index]), processor_style, place), style);
    if (!ring.follows_gap(index)) continue;
    const Point before = on_circle(ring, index - 1, centre, 80);
    drawing.caption("⋮", caption_colour, {(place.x + before.x) / 2, (place.y + before.y) / 2});
  }
}

}  // namespace lightloom::drawing

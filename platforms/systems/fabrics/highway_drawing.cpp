#include "lightloom/platforms/drawing/network_shapes.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"

namespace lightloom::systems {

using namespace drawing;

scenario::FabricDrawing draw_highway(std::uint32_t nodes) {
  GraphDrawing drawing("");
  const ElidedRange ring(nodes, 16);
  std::vector<GraphDrawing::Node> arrays;
  for (std::size_t index = 0; index < ring.size(); ++index) {
    arrays.push_back(drawing.node("", fmt::format("{} width=0.24 height=0.24", device_style),
                                  on_circle(ring, index, {}, 105)));
    const std::string host = std::to_string(ring.numbers[index]);
    drawing.line(arrays.back(), drawing.node(host, processor_style, on_circle(ring, index, {}, 150)),
                 wire_style);
  }
  for (std::size_t index = 1; index <= ring.size() && ring.size() > 1; ++index) {
    drawing.line(arrays[index - 1], arrays[index % ring.size()],
                 fmt::format("{} penwidth=3 {}", light_style, ring.follows_gap(index) ? "style=dotted" : ""));
    if (index > 1 && index + 1 < ring.size())
      drawing.line(arrays[0], arrays[index], "color=\"#0072b266\" style=dashed");
  }
  return {drawing.svg(),
          fmt::format("{} hosts, each wired to a smart-pixel array on the free-space ring. Every "
                      "pair of arrays has a logical link; those of array 0 are dashed.",
                      nodes)};
}

scenario::FabricDrawing draw_cluster(std::uint32_t nodes) {
  GraphDrawing drawing("");
  add_star(drawing, "switch", nodes, {}, wire_style);
  return {drawing.svg(), fmt::format("{} hosts on one electrical switch.", nodes)};
}

}  // namespace lightloom::systems

#include "lightloom/platforms/drawing/topology_drawing.hpp"

#include <cmath>
#include <numbers>

#include "lightloom/models/topology/generators.hpp"
#include "lightloom/platforms/drawing/graph_drawing.hpp"

namespace lightloom::drawing {
namespace {

constexpr double router_pitch = 56;

/// Dimensions alternate between horizontal and vertical. Each pair forms a grid of the lower dimensions'
/// grids.
GraphDrawing::Point place_in_grid(const std::vector<std::uint32_t>& sides, topology::Router router) {
  GraphDrawing::Point place;
  GraphDrawing::Point step{router_pitch, router_pitch};
  for (std::size_t dimension = 0; dimension < sides.size(); router /= sides[dimension++]) {
    const bool across = dimension % 2 == 0;
    double& pitch = across ? step.x : step.y;
    (across ? place.x : place.y) += (across ? pitch : -pitch) * (router % sides[dimension]);
    pitch = pitch * sides[dimension] + router_pitch / 2;
  }
  return place;
}

GraphDrawing::Point place_in_pods(const topology::FatTreeShape& shape, topology::Router router) {
  const double level = router_pitch * (1 + shape.k / 4.0);
  if (shape.is_core(router)) return {2 * router_pitch * (router + 0.25), 2 * level};
  const std::uint32_t column = shape.pod_of(router) * shape.half() + router % shape.half();
  return {router_pitch * column, shape.is_edge(router) ? 0 : level};
}

/// Each group is a small ring on a large one.
GraphDrawing::Point place_in_groups(const topology::DragonflyShape& shape, topology::Router router) {
  constexpr double turn = 2 * std::numbers::pi;
  const double small = router_pitch * (shape.group_size - 1) / 5;
  const double large = (2 * small + router_pitch) * shape.groups() / 5;
  const double outer = turn * shape.group_of(router) / shape.groups();
  const double inner = outer + turn * (router % shape.group_size + 0.5) / shape.group_size;
  return {large * std::sin(outer) + small * std::sin(inner),
          large * std::cos(outer) + small * std::cos(inner)};
}

/// The spines are spread over the leaves.
GraphDrawing::Point place_in_two_levels(std::uint32_t leaves, std::uint32_t spines, topology::Router router) {
  const double width = router_pitch * std::max(leaves, spines);
  if (router < leaves) return {width * (router + 0.5) / leaves, 0};
  return {width * (router - leaves + 0.5) / spines, router_pitch + width / 5};
}

/// The router alone would show nothing, so its processors are drawn round it.
std::string crossbar_svg(const topology::Topology& crossbar) {
  constexpr std::uint32_t max_drawn = 64;
  const std::uint32_t processors = crossbar.processors.front();
  const std::uint32_t drawn = std::min(processors, max_drawn);
  const double radius = std::max(1.5 * router_pitch, 5.5 * drawn);
  GraphDrawing drawing(crossbar.name);
  const GraphDrawing::Node hub = drawing.node("crossbar", "shape=box margin=0.1", {0, 0});
  for (std::uint32_t place = 0; place < drawn; ++place) {
    const double angle = 2 * std::numbers::pi * place / drawn;
    const bool is_gap = drawn < processors && place == drawn - 2;
    const std::string label = is_gap ? "..." : std::to_string(place == drawn - 1 ? processors - 1 : place);
    const GraphDrawing::Node node = drawing.node(label, is_gap ? "shape=plain" : "fillcolor=\"#d6e8f7\"",
                                                 {radius * std::sin(angle), radius * std::cos(angle)});
    if (!is_gap) drawing.line(hub, node, "color=\"#555555\"");
  }
  return drawing.svg();
}

GraphDrawing::Point place_of_router(const topology::Topology& topology, topology::Router router) {
  const std::vector<std::uint32_t>& numbers = topology.parameters;
  switch (topology.family) {
    case topology::Family::fat_tree:
    case topology::Family::dragonfly_plus:
      return place_in_pods({numbers[0]}, router);
    case topology::Family::dragonfly:
      return place_in_groups({numbers[0], numbers[1], numbers[2]}, router);
    case topology::Family::leaf_spine:
      return place_in_two_levels(numbers[0], numbers[1], router);
    default:
      return place_in_grid(grid_sides(topology), router);
  }
}

}  // namespace

std::string to_svg(const topology::Topology& topology) {
  if (topology.family == topology::Family::crossbar) return crossbar_svg(topology);
  GraphDrawing drawing(topology.name);
  const bool placed = topology.family != topology::Family::custom;
  for (topology::Router router = 0; router < topology.routers(); ++router) {
    const char* fill = topology.processors[router] > 0 ? "fillcolor=\"#d6e8f7\"" : "";
    if (placed) drawing.node(topology.label(router), fill, place_of_router(topology, router));
    if (!placed) drawing.node(topology.label(router), fill);
  }
  for (const auto [low, high] : topology.links) {
    if (placed && topology.family != topology::Family::dragonfly) {
      const GraphDrawing::Point start = place_of_router(topology, low);
      const GraphDrawing::Point end = place_of_router(topology, high);
      const double length = std::hypot(end.x - start.x, end.y - start.y);
      const bool in_line = start.y == end.y || (start.x == end.x && topology.processors[low] > 0 &&
                                                topology.processors[high] > 0);
      if (in_line && length > router_pitch) {
        const bool between_pods = topology.family == topology::Family::dragonfly_plus;
        drawing.arc(low, start, high, end, between_pods ? length / 4 : 8 + std::sqrt(length),
                    "color=\"#0072b2\"");
        continue;
      }
    }
    drawing.line(low, high, "color=\"#555555\"");
  }
  return drawing.svg();
}

}  // namespace lightloom::drawing

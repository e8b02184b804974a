#include "lightloom/platforms/drawing/network_shapes.hpp"
#include "lightloom/platforms/drawing/topology_drawing.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"

namespace lightloom::systems {

using namespace drawing;

namespace {

/// The subgraph of the `routers` routers nearest to the first router that has a processor.
topology::Topology neighbourhood(const topology::Topology& whole, topology::Router routers) {
  const std::vector<std::uint32_t> distances =
      topology::distances_from(topology::Adjacency(whole), whole.processor_routers().front());
  std::vector<topology::Router> nearest(whole.routers());
  std::iota(nearest.begin(), nearest.end(), 0);
  std::ranges::stable_sort(nearest, {}, [&](topology::Router router) { return distances[router]; });
  nearest.resize(std::min(routers, whole.routers()));
  std::ranges::sort(nearest);
  topology::Topology part;
  for (const topology::Router router : nearest) {
    part.processors.push_back(whole.processors[router]);
    part.labels.push_back(whole.label(router));
  }
  const auto number = [&](topology::Router router) {
    return static_cast<topology::Router>(std::ranges::lower_bound(nearest, router) - nearest.begin());
  };
  for (const auto [low, high] : whole.links) {
    if (std::ranges::binary_search(nearest, low) && std::ranges::binary_search(nearest, high))
      part.links.push_back({number(low), number(high)});
  }
  return part;
}

/// The first plane of a mesh or a torus.
std::string plane_of(const topology::Topology& grid) {
  const std::vector<std::uint32_t>& sides = grid.parameters;
  GraphDrawing drawing("");
  const auto add_router = [&](std::uint32_t column, std::uint32_t row, Point place) {
    return drawing.node(std::to_string(row * sides[0] + column),
                        fmt::format("{} width=0.46", processor_style), place);
  };
  add_torus(drawing, ElidedRange(sides[0], 8), ElidedRange(sides.size() > 1 ? sides[1] : 1, 6), {60, 54},
            add_router, grid.family == topology::Family::torus);
  return drawing.svg();
}

}  // namespace

scenario::FabricDrawing draw_packet(topology::Topology whole, bool is_reconfigured) {
  whole.name.clear();
  const std::string caption =
      fmt::format("{} routers and {} links{}. Routers with processors are shaded.", whole.routers(),
                  whole.links.size(), is_reconfigured ? ", at the start of the run" : "");
  if (whole.routers() <= 256 && whole.links.size() <= 1024) return {to_svg(whole), caption};
  if (whole.family == topology::Family::mesh || whole.family == topology::Family::torus)
    return {plane_of(whole), caption + (whole.parameters.size() > 2 ? " This is the first plane." : "")};
  const topology::Topology part = neighbourhood(whole, 45);
  return {to_svg(part), fmt::format("{} Only {} neighbouring routers are drawn.", caption, part.routers())};
}

}  // namespace lightloom::systems

#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include <fmt/core.h>

#include "lightloom/platforms/drawing/graph_drawing.hpp"
#include "lightloom/platforms/report/topology/network_drawings.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::report {
namespace {

using drawing::GraphDrawing;

/// Draws a row of rings (one for the wiring, then one per topology) above rows of switches.
class PlanDrawing {
 public:
  explicit PlanDrawing(const Synthesis& synthesis)
      : synthesis_(synthesis),
        plan_(synthesis.plan),
        nodes_(synthesis.topologies[0].routers()),
        radius_(std::max(130.0, 5.5 * nodes_)),
        drawing_(fmt::format("Switches: {} of radix {}. Cables: {}. Fixed links, in grey: {}.",
                             plan_.switches.size(), plan_.radix, plan_.cables, plan_.fixed_links.size())) {}

  std::string svg() {
    draw_wiring();
    for (std::size_t setting = 0; setting < synthesis_.topologies.size(); ++setting) draw_topology(setting);

    const double width = ring_pitch() * static_cast<double>(synthesis_.topologies.size() + 1);
    Point corner{-radius_, -radius_ - 70};
    double row_height = 0;
    for (std::size_t index = 0; index < plan_.switches.size(); ++index) {
      if (corner.x + radius_ + switch_pitch > width)
        corner = {-radius_, corner.y - std::exchange(row_height, 0)};
      row_height = std::max(row_height, draw_switch(index, corner));
      corner.x += switch_pitch;
    }
    return drawing_.svg();
  }

 private:
  using Point = GraphDrawing::Point;
  using Node = GraphDrawing::Node;
  using Kind = planning::SwitchPort::Kind;

  static constexpr double switch_pitch = 200;
  static constexpr double switch_width = 120;
  static constexpr double port_pitch = 30;

  /// Okabe and Ito's palette, which colour-blind readers can distinguish.
  static std::string colour_of(std::size_t setting) {
    constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
    return colours[setting % colours.size()];
  }

  static Point on_circle(Point centre, double radius, double turns) {
    const double angle = 2 * std::numbers::pi * turns;
    return {centre.x + radius * std::sin(angle), centre.y + radius * std::cos(angle)};
  }

  double ring_pitch() const { return 2 * radius_ + 70; }

  Point ring_centre(std::size_t column) const { return {ring_pitch() * static_cast<double>(column), 0}; }

  Point on_ring(std::size_t column, topology::Router node) const {
    return on_circle(ring_centre(column), radius_, static_cast<double>(node) / nodes_);
  }

  /// A link curves inwards, so that it does not pass under the nodes between its ends. Parallel links curve
  /// further.
  void draw_link(std::size_t column, const std::vector<Node>& ring, topology::Link link,
                 std::string_view colour) {
    const topology::Router apart = link.high - link.low;
    const double bulge = (apart == 1 || apart == nodes_ - 1 ? 0 : 16) + 7 * drawn_[{column, link}]++;
    drawing_.arc(ring[link.low], on_ring(column, link.low), ring[link.high], on_ring(column, link.high),
                 2 * apart <= nodes_ ? -bulge : bulge, fmt::format("color=\"{}\"", colour));
  }

  std::vector<Node> draw_ring(std::size_t column, std::string_view caption, std::string_view colour) {
    drawing_.caption(caption, colour, {ring_centre(column).x, radius_ + 32});
    std::vector<Node> ring;
    ring.reserve(nodes_);
    for (topology::Router node = 0; node < nodes_; ++node) {
      ring.push_back(drawing_.node(synthesis_.name_of({Kind::node, node}), "", on_ring(column, node)));
    }
    for (const topology::Link link : plan_.fixed_links) draw_link(column, ring, link, "#bbbbbb");
    return ring;
  }

  void draw_wiring() {
    const std::vector<Node> ring = draw_ring(0, "wiring", "black");
    const auto count = static_cast<double>(plan_.switches.size());
    std::map<std::uint32_t, Node> first_cable_ends;
    for (std::size_t index = 0; index < plan_.switches.size(); ++index) {
      const double hub_radius = count == 1 ? 0 : std::clamp(7 * count, 0.4 * radius_, 0.75 * radius_);
      const Node box =
          drawing_.node(fmt::format("S{}", index), "shape=box height=0.26 fillcolor=\"#fff2c2\"",
                        on_circle({}, hub_radius, (static_cast<double>(index) + 0.5) / count + 0.5 / nodes_));
      for (const auto* side : {&plan_.switches[index].left, &plan_.switches[index].right}) {
        for (const planning::SwitchPort& port : *side) {
          if (port.kind == Kind::node) drawing_.line(ring[port.index], box, "color=\"#333333\" penwidth=0.7");
          if (port.kind == Kind::cable && !first_cable_ends.emplace(port.index, box).second)
            drawing_.line(first_cable_ends[port.index], box, "color=\"#b8860b\" penwidth=2 style=dashed");
        }
      }
    }
  }

  void draw_topology(std::size_t setting) {
    const std::vector<Node> ring =
        draw_ring(setting + 1, synthesis_.topologies[setting].name, colour_of(setting));
    for (const planning::Circuit& circuit : circuits_of(plan_, setting))
      draw_link(setting + 1, ring, topology::Link::between(circuit.from, circuit.to), colour_of(setting));
  }

  std::vector<Node> draw_ports(const std::vector<planning::SwitchPort>& ports, Point place) {
    std::vector<Node> drawn;
    for (const planning::SwitchPort& port : ports) {
      place.y -= port_pitch;
      const char* shape = port.kind == Kind::cable  ? "shape=box height=0.26 fillcolor=\"#fff2c2\""
                          : port.kind == Kind::free ? "color=\"#bbbbbb\""
                                                    : "";
      drawn.push_back(drawing_.node(synthesis_.name_of(port), shape, place));
    }
    return drawn;
  }

  /// Returns the height of the drawn switch.
  double draw_switch(std::size_t index, Point corner) {
    const planning::Switch& each = plan_.switches[index];
    drawing_.caption(fmt::format("S{}", index), "black", {corner.x + switch_width / 2, corner.y});
    const std::vector<Node> left = draw_ports(each.left, corner);
    const std::vector<Node> right = draw_ports(each.right, {corner.x + switch_width, corner.y});
    std::map<std::pair<Node, Node>, std::vector<std::string>> colours;
    for (std::size_t setting = 0; setting < each.settings.size(); ++setting) {
      for (std::size_t port = 0; port < left.size(); ++port) {
        if (const auto across = each.settings[setting][port])
          colours[{left[port], right[*across]}].push_back(colour_of(setting));
      }
    }
    for (const auto& [ends, strands] : colours)
      drawing_.line(ends.first, ends.second,
                    fmt::format("penwidth=1.5 color=\"{}\"", scenario::joined(strands, ":")));
    return port_pitch * static_cast<double>(std::max(left.size(), right.size()) + 2);
  }

  const Synthesis& synthesis_;
  const planning::SwitchPlan& plan_;
  topology::Router nodes_;
  double radius_;
  GraphDrawing drawing_;
  std::map<std::pair<std::size_t, topology::Link>, int> drawn_;
};

}  // namespace

void require_drawable(std::span<const topology::Topology> topologies) {
  std::size_t links = 0;
  for (const topology::Topology& topology : topologies) links += topology.links.size();
  GraphDrawing::require_within_limits((topologies.size() + 1) * topologies.front().routers(), links);
}

std::string to_svg(const Synthesis& synthesis) { return PlanDrawing(synthesis).svg(); }

}  // namespace lightloom::report

#include "lightloom/platforms/report/html/fabric_drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "lightloom/models/planning/torus/torus_shape.hpp"
#include "lightloom/platforms/drawing/graph_drawing.hpp"
#include "lightloom/platforms/report/html/page_data.hpp"
#include "lightloom/platforms/report/topology/network_drawings.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"

namespace lightloom::report {
namespace {

using drawing::GraphDrawing;

using Point = GraphDrawing::Point;

constexpr std::string_view processor_style = "fillcolor=\"#d6e8f7\"";
constexpr std::string_view device_style =
    "shape=box style=\"filled,rounded\" fillcolor=\"#fdebc8\" margin=0.04";
constexpr std::string_view wire_style = "color=\"#555555\"";
constexpr std::string_view light_style = "color=\"#0072b2\"";
constexpr std::string_view caption_colour = "#555555";

/// The numbers below `count`, or the first few and the last.
struct Shown {
  Shown(std::uint32_t count, std::uint32_t most) : numbers(std::min(count, most)), skips(count > most) {
    std::iota(numbers.begin(), numbers.end(), 0);
    numbers.back() = count - 1;
  }
  std::size_t size() const { return numbers.size(); }
  bool follows_gap(std::size_t index) const { return skips && index + 1 == size(); }
  /// In steps from the first, with half a step for the gap.
  double place(std::size_t index) const {
    return static_cast<double>(index) + (follows_gap(index) ? 0.5 : 0);
  }
  double width() const { return place(size() - 1) + 1; }

  std::vector<std::uint32_t> numbers;
  bool skips;
};

FabricDrawing draw_pops(std::uint32_t d, std::uint32_t g) {
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};
  constexpr double height = 110;
  const Shown groups(g, g <= colours.size() ? g : 3);
  const Shown members(d, d <= 4 ? d : 3);
  const double span = 44 * std::max(members.width(), groups.width());
  GraphDrawing drawing("");
  // Each group has a column: its senders on top, the couplers that lead to it, and its listeners.
  const auto add_row = [&](std::size_t group, const Shown& row, double y, std::string_view style,
                           const auto& label) {
    const auto x = [&](double place) {
      return groups.place(group) * (span + 16) + span * (place + 0.5) / row.width();
    };
    std::vector<GraphDrawing::Node> shapes;
    shapes.reserve(row.size());
    for (std::size_t index = 0; index < row.size(); ++index)
      shapes.push_back(drawing.node(label(row.numbers[index]), style, {x(row.place(index)), y}));
    if (row.skips) drawing.caption("…", caption_colour, {x(row.width() - 1.75), y});
    return shapes;
  };
  std::vector<std::vector<GraphDrawing::Node>> senders;
  std::vector<std::vector<GraphDrawing::Node>> couplers;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const std::uint32_t number = groups.numbers[group];
    const auto node = [&](std::uint32_t member) { return std::to_string(number * d + member); };
    senders.push_back(add_row(group, members, 2 * height, processor_style, node));
    couplers.push_back(add_row(group, groups, height * 0.7, device_style,
                               [&](std::uint32_t from) { return fmt::format("{},{}", number, from); }));
    for (const GraphDrawing::Node listener : add_row(group, members, 0, processor_style, node)) {
      for (std::size_t from = 0; from < groups.size(); ++from)
        drawing.line(couplers[group][from], listener, fmt::format("color=\"{}99\"", colours[from]));
    }
    const double middle = groups.place(group) * (span + 16) + span / 2;
    drawing.caption(fmt::format("group {} sends", number), colours[group], {middle, 2 * height + 32});
    drawing.caption(fmt::format("group {} listens", number), caption_colour, {middle, -32});
    if (groups.follows_gap(group))
      drawing.caption("…", caption_colour, {middle - 0.75 * (span + 16), 2 * height + 32});
  }
  for (std::size_t from = 0; from < groups.size(); ++from) {
    for (const GraphDrawing::Node sender : senders[from]) {
      for (const auto& to : couplers)
        drawing.line(sender, to[from], fmt::format("color=\"{}77\"", colours[from]));
    }
  }
  return {drawing.svg(),
          fmt::format("{} groups of {} nodes, each drawn twice, and {} star couplers. The coupler "
                      "marked x,i leads from group i to group x.",
                      g, d, g * g)};
}

using TorusNode = std::function<GraphDrawing::Node(std::uint32_t column, std::uint32_t row, Point place)>;

/// A dotted link stands for the places that are left out.
void add_torus(GraphDrawing& drawing, const Shown& columns, const Shown& rows, Point pitch,
               const TorusNode& add_node, bool wraps = true) {
  const auto place = [&](std::size_t index) {
    return Point{pitch.x * columns.place(index % columns.size()),
                 -pitch.y * rows.place(index / columns.size())};
  };
  std::vector<GraphDrawing::Node> shapes;
  for (const std::uint32_t row : rows.numbers) {
    for (const std::uint32_t column : columns.numbers)
      shapes.push_back(add_node(column, row, place(shapes.size())));
  }
  const auto link_on = [&](std::size_t index, const Shown& ring, std::size_t stride) {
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

FabricDrawing draw_sparse_torus(const planning::TorusShape& shape) {
  GraphDrawing drawing("");
  const Shown side(shape.side, 8);
  add_torus(drawing, side, side, {64, 52}, [&](std::uint32_t column, std::uint32_t row, Point place) {
    const std::uint32_t position = row * shape.side + column;
    return drawing.node(std::to_string(position), shape.level_of(position) == 0 ? processor_style : "",
                        place);
  });
  const std::string plane = shape.dims > 2 ? fmt::format(" This is the first of {} planes.",
                                                         shape.positions() / (shape.side * shape.side))
                                           : "";
  return {drawing.svg(),
          fmt::format("{} routers, by position; the {} with a processor are shaded. Light goes right "
                      "along x1 and down along x2, and wraps round.{}",
                      shape.positions(), shape.processors(), plane)};
}

Point on_circle(const Shown& ring, std::size_t index, Point centre, double radius) {
  const double angle = 2 * std::numbers::pi * ring.place(index) / ring.width();
  return {centre.x + radius * std::sin(angle), centre.y + radius * std::cos(angle)};
}

void add_star(GraphDrawing& drawing, std::string_view hub_label, std::uint32_t nodes, Point centre,
              std::string_view style) {
  const Shown ring(nodes, 12);
  const GraphDrawing::Node hub = drawing.node(hub_label, device_style, centre);
  for (std::size_t index = 0; index < ring.size(); ++index) {
    const Point place = on_circle(ring, index, centre, 80);
    drawing.line(hub, drawing.node(std::to_string(ring.numbers[index]), processor_style, place), style);
    if (!ring.follows_gap(index)) continue;
    const Point before = on_circle(ring, index - 1, centre, 80);
    drawing.caption("⋮", caption_colour, {(place.x + before.x) / 2, (place.y + before.y) / 2});
  }
}

FabricDrawing draw_scopin(std::uint32_t cluster_size, std::uint32_t rows, std::uint32_t cols) {
  constexpr Point pitch{72, 54};
  GraphDrawing drawing("");
  const Shown across(cols, 5);
  const Shown down(rows, 5);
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

FabricDrawing draw_highway(std::uint32_t nodes) {
  GraphDrawing drawing("");
  const Shown ring(nodes, 16);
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

FabricDrawing draw_cluster(std::uint32_t nodes) {
  GraphDrawing drawing("");
  add_star(drawing, "switch", nodes, {}, wire_style);
  return {drawing.svg(), fmt::format("{} hosts on one electrical switch.", nodes)};
}

/// The routers that are fewest links from the first with a processor, and the links among them.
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
  add_torus(drawing, Shown(sides[0], 8), Shown(sides.size() > 1 ? sides[1] : 1, 6), {60, 54}, add_router,
            grid.family == topology::Family::torus);
  return drawing.svg();
}

FabricDrawing draw_packet(const scenario::Value& keys, std::span<const std::filesystem::path> inputs) {
  // The scenario noted a topology's file as an input, with the folder that it is relative to.
  const auto as_input = [&](const std::string& name) {
    const auto input =
        std::ranges::find_if(inputs, [&](const auto& path) { return path.string().ends_with(name); });
    return input != inputs.end() ? *input : std::filesystem::path(name);
  };
  topology::Topology whole = scenario::load_topology(keys.text("fabric.topology"), as_input);
  whole.name.clear();
  const std::string caption = fmt::format(
      "{} routers and {} links{}. Routers with processors are shaded.", whole.routers(), whole.links.size(),
      list_in(keys, "fabric.reconfigure_to").empty() ? "" : ", as the run starts");
  if (whole.routers() <= 256 && whole.links.size() <= 1024) return {to_svg(whole), caption};
  if (whole.family == topology::Family::mesh || whole.family == topology::Family::torus)
    return {plane_of(whole), caption + (whole.parameters.size() > 2 ? " This is the first plane." : "")};
  const topology::Topology part = neighbourhood(whole, 45);
  return {to_svg(part),
          fmt::format("{} Only {} that lie close together are drawn.", caption, part.routers())};
}

}  // namespace

FabricDrawing draw_fabric(const scenario::Value& keys, std::span<const std::filesystem::path> inputs) {
  const auto size = [&](const std::string& key) {
    return static_cast<std::uint32_t>(keys.number("fabric." + key).value());
  };
  const std::string kind = keys.text("fabric.kind");
  if (kind == "pops") return draw_pops(size("d"), size("g"));
  if (kind == "sparse-torus") return draw_sparse_torus({size("side"), size("dims")});
  if (kind == "scopin") return draw_scopin(size("cluster_size"), size("rows"), size("cols"));
  if (kind == "highway") return draw_highway(size("nodes"));
  if (kind == "cluster") return draw_cluster(size("nodes"));
  if (kind == "packet") return draw_packet(keys, inputs);
  scenario::refuse("fabric.kind = {} has no drawing", kind);
}

}  // namespace lightloom::report

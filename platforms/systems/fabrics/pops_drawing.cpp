#include <array>

#include "lightloom/platforms/drawing/network_shapes.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"

namespace lightloom::systems {

using namespace drawing;

scenario::FabricDrawing draw_pops(std::uint32_t d, std::uint32_t g) {
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};
  constexpr double height = 110;
  const ElidedRange groups(g, g <= colours.size() ? g : 3);
  const ElidedRange members(d, d <= 4 ? d : 3);
  const double span = 44 * std::max(members.width(), groups.width());
  GraphDrawing drawing("");
  // Each group has a column: its senders at the top, then the couplers that feed it, then its receivers.
  const auto add_row = [&](std::size_t group, const ElidedRange& row, double y, std::string_view style,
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

}  // namespace lightloom::systems

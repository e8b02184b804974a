#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "lightloom/platforms/drawing/graph_drawing.hpp"

// Styles and shapes for the drawings of fabrics.
namespace lightloom::drawing {

using Point = GraphDrawing::Point;

inline constexpr std::string_view processor_style = "fillcolor=\"#d6e8f7\"";
inline constexpr std::string_view device_style =
    "shape=box style=\"filled,rounded\" fillcolor=\"#fdebc8\" margin=0.04";
inline constexpr std::string_view wire_style = "color=\"#555555\"";
inline constexpr std::string_view light_style = "color=\"#0072b2\"";
inline constexpr std::string_view caption_colour = "#555555";

/// The numbers from 0 to `count` - 1. If there are more than `limit`, only the first few and the last are
/// kept.
struct ElidedRange {
  ElidedRange(std::uint32_t count, std::uint32_t limit)
      : numbers(std::min(count, limit)), skips(count > limit) {
    std::iota(numbers.begin(), numbers.end(), 0);
    numbers.back() = count - 1;
  }
  std::size_t size() const { return numbers.size(); }
  bool follows_gap(std::size_t index) const { return skips && index + 1 == size(); }
  /// The position in steps from the first, with half a step for the gap.
  double place(std::size_t index) const {
    return static_cast<double>(index) + (follows_gap(index) ? 0.5 : 0);
  }
  double width() const { return place(size() - 1) + 1; }

  std::vector<std::uint32_t> numbers;
  bool skips;
};

using TorusNode = std::function<GraphDrawing::Node(std::uint32_t column, std::uint32_t row, Point place)>;

/// A dotted link stands for the nodes that are left out.
void add_torus(GraphDrawing& drawing, const ElidedRange& columns, const ElidedRange& rows, Point pitch,
               const TorusNode& add_node, bool wraps = true);
Point on_circle(const ElidedRange& ring, std::size_t index, Point centre, double radius);
void add_star(GraphDrawing& drawing, std::string_view hub_label, std::uint32_t nodes, Point centre,
              std::string_view style);

}  // namespace lightloom::drawing

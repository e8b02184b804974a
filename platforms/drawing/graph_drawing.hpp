#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace lightloom::drawing {

/// A picture of nodes and lines, which Graphviz draws.
class GraphDrawing {
 public:
  using Node = std::size_t;
  /// In points, with y upwards.
  struct Point {
    double x = 0;
    double y = 0;
  };

  /// Each `attributes` is in the DOT language, as in "shape=box color=red".
  explicit GraphDrawing(std::string_view title);

  /// Give a position for every node or for none. Without positions, Graphviz lays out the graph.
  Node node(std::string_view label, std::string_view attributes);
  Node node(std::string_view label, std::string_view attributes, Point place);
  void caption(std::string_view text, std::string_view colour, Point place);
  void line(Node from, Node to, std::string_view attributes);
  /// Draws a line that curves to its left by `bulge` points, to avoid the nodes between its ends.
  void arc(Node from, Point start, Node to, Point end, double bulge, std::string_view attributes);

  /// Throws BadInput if a drawing with at least this many shapes and lines would be too large.
  static void require_within_limits(std::size_t shapes, std::size_t lines);
  /// Runs the program `dot`. Throws BadInput if that fails, or if there is too much to draw.
  std::string svg() const;

 private:
  std::string dot_;
  std::size_t nodes_ = 0;
  std::size_t lines_ = 0;
  bool placed_ = false;
};

}  // namespace lightloom::drawing

#include "lightloom/platforms/drawing/graph_drawing.hpp"

#include <cmath>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/graphviz.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::drawing {
namespace {

constexpr std::size_t max_drawn_lines = 50'000;
constexpr std::size_t max_drawn_nodes = 20'000;
constexpr std::size_t max_nodes_for_springs = 300;

/// Graphviz interprets escapes and entities in a label, and XML does not allow control characters.
std::string dot_label(std::string_view text) {
  std::string label = "label=\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    if (letter == '&') label += "amp;";
  }
  return label + '"';
}

}  // namespace

GraphDrawing::GraphDrawing(std::string_view title)
    : dot_(fmt::format("graph lightloom {{\n"
                       "graph [{} labelloc=t fontname=Helvetica fontsize=16 pad=0.3 outputorder=edgesfirst]\n"
                       "node [shape=circle style=filled fillcolor=white fontname=Helvetica fontsize=10 "
                       "width=0.34 height=0.34 margin=0.01]\n",
                       dot_label(title))) {}

GraphDrawing::Node GraphDrawing::node(std::string_view label, std::string_view attributes) {
  dot_ += fmt::format("{} [{} {}]\n", nodes_, dot_label(label), attributes);
  return nodes_++;
}

GraphDrawing::Node GraphDrawing::node(std::string_view label, std::string_view attributes, Point place) {
  placed_ = true;
  return node(label, fmt::format("{} pos=\"{:.1f},{:.1f}\"", attributes, place.x, place.y));
}

void GraphDrawing::caption(std::string_view text, std::string_view colour, Point place) {
  node(text, fmt::format("shape=plain style=solid fontsize=13 fontcolor=\"{}\"", colour), place);
}

void GraphDrawing::line(Node from, Node to, std::string_view attributes) {
  dot_ += fmt::format("{} -- {} [{}]\n", from, to, attributes);
  ++lines_;
}

void GraphDrawing::arc(Node from, Point start, Node to, Point end, double bulge,
                       std::string_view attributes) {
  const Point along{end.x - start.x, end.y - start.y};
  const double scale = bulge / 0.75 / std::hypot(along.x, along.y);
  const auto control = [&](double part) {
    return fmt::format("{:.1f},{:.1f}", start.x + part * along.x - scale * along.y,
                       start.y + part * along.y + scale * along.x);
  };
  line(from, to,
       fmt::format("{} pos=\"{:.1f},{:.1f} {} {} {:.1f},{:.1f}\"", attributes, start.x, start.y, control(0.1),
                   control(0.9), end.x, end.y));
}

void GraphDrawing::require_within_limits(std::size_t shapes, std::size_t lines) {
  if (shapes <= max_drawn_nodes && lines <= max_drawn_lines) return;
  scenario::refuse("--svg: the drawing would have at least {} shapes and {} lines; the limits are {} and {}",
                   shapes, lines, max_drawn_nodes, max_drawn_lines);
}

std::string GraphDrawing::svg() const {
  require_within_limits(nodes_, lines_);
  const scenario::Phase phase("drawing");
  std::vector<std::string> command{"dot", "-q", "-Tsvg"};
  if (placed_) {
    command.emplace_back("-Knop2");
  } else if (nodes_ <= max_nodes_for_springs) {
    command.insert(command.end(), {"-Kneato", "-Goverlap=scale"});
  } else {
    command.emplace_back("-Ksfdp");
  }
  scenario::GraphvizResult result = scenario::run_graphviz(command, dot_ + "}\n", "--svg");
  if (!result.succeeded)
    scenario::refuse("--svg: Graphviz's program dot produced no drawing: {:.200}",
                     scenario::trimmed(result.errors));
  return std::move(result.output);
}

}  // namespace lightloom::drawing

#include "lightloom/models/planning/edge_colouring.hpp"

#include <algorithm>
#include <numeric>

namespace lightloom::planning {
namespace {

/// König's method: resolves each conflict by swapping two colours along their alternating path.
class BipartiteColouring {
 public:
  BipartiteColouring(std::span<const std::uint32_t> right_ends, std::uint32_t vertices)
      : right_ends_(right_ends),
        vertices_(vertices),
        degree_(static_cast<std::uint32_t>(right_ends.size() / vertices)),
        colours_(std::max(degree_, vertices)),
        colour_of_(right_ends.size()),
        edge_at_(std::size_t{2} * vertices * colours_, none) {}

  /// Splits the edges into `degree` perfect matchings.
  void colour() {
    // Each right vertex has a stack of colours that may be free. Colours in use are removed lazily.
    std::vector<std::vector<std::uint32_t>> maybe_free(vertices_, std::vector<std::uint32_t>(degree_));
    for (std::vector<std::uint32_t>& stack : maybe_free) std::iota(stack.begin(), stack.end(), 0);

    for (std::uint32_t edge = 0; edge < right_ends_.size(); ++edge) {
      const std::uint32_t wanted = edge % degree_;
      const std::uint32_t right = right_of(edge);
      if (edge_at(right, wanted) != none) {
        std::vector<std::uint32_t>& stack = maybe_free[right_ends_[edge]];
        while (edge_at(right, stack.back()) != none) stack.pop_back();
        const std::uint32_t spare = stack.back();
        // Earlier left vertices have every colour, and this one lacks `wanted`, so the path ends on the
        // right.
        trace_path(right, wanted, spare);
        swap_along_path(wanted, spare);
        maybe_free[right_ends_[path_.back()]].push_back(spare);
      }
      set_colour(edge, wanted);
    }
  }

  /// Moves edges from the perfect matchings, which have `vertices` edges each, to the unused colours.
  void balance() {
    if (degree_ >= vertices_) return;
    std::uint32_t small = degree_;
    std::uint32_t deficit = degree_;
    for (std::uint32_t large = 0; large < degree_; ++large) {
      std::uint32_t left = 0;
      for (std::uint32_t excess = vertices_ - degree_; excess > 0; --excess) {
        while (!move_one(left, large, small)) ++left;
        if (--deficit > 0) continue;
        ++small;
        deficit = degree_;
        left = 0;
      }
    }
  }

  const std::vector<std::uint32_t>& colours() const { return colour_of_; }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  // Right vertices are numbered after the left ones.
  std::uint32_t left_of(std::uint32_t edge) const { return edge / degree_; }
  std::uint32_t right_of(std::uint32_t edge) const { return vertices_ + right_ends_[edge]; }
  std::uint32_t& edge_at(std::uint32_t vertex, std::uint32_t colour) {
    return edge_at_[std::size_t{vertex} * colours_ + colour];
  }

  void set_colour(std::uint32_t edge, std::uint32_t colour) {
    colour_of_[edge] = colour;
    edge_at(left_of(edge), colour) = edge_at(right_of(edge), colour) = edge;
  }

  /// `vertex` must lack `second`, so that the path is not a cycle.
  void trace_path(std::uint32_t vertex, std::uint32_t first, std::uint32_t second) {
    path_.clear();
    for (; edge_at(vertex, first) != none; std::swap(first, second)) {
      const std::uint32_t edge = path_.emplace_back(edge_at(vertex, first));
      vertex = vertex == left_of(edge) ? right_of(edge) : left_of(edge);
    }
  }

  void swap_along_path(std::uint32_t one, std::uint32_t other) {
    for (const std::uint32_t edge : path_)
      edge_at(left_of(edge), colour_of_[edge]) = edge_at(right_of(edge), colour_of_[edge]) = none;
    for (const std::uint32_t edge : path_) set_colour(edge, colour_of_[edge] == one ? other : one);
  }

  /// Swaps the colours on the path from a left vertex if it has one more `large` edge than `small` edges.
  /// Such a path exists while `large` has more edges than `small`.
  bool move_one(std::uint32_t left, std::uint32_t large, std::uint32_t small) {
    if (edge_at(left, small) != none) return false;
    trace_path(left, large, small);
    if (path_.size() % 2 == 0) return false;
    swap_along_path(large, small);
    return true;
  }

  std::span<const std::uint32_t> right_ends_;
  std::uint32_t vertices_;
  std::uint32_t degree_;
  std::uint32_t colours_;
  std::vector<std::uint32_t> colour_of_;
  std::vector<std::uint32_t> edge_at_;
  std::vector<std::uint32_t> path_;
};

}  // namespace

std::vector<std::uint32_t> colour_edges_evenly(std::span<const std::uint32_t> right_ends,
                                               std::uint32_t vertices) {
  BipartiteColouring colouring(right_ends, vertices);
  colouring.colour();
  colouring.balance();
  return colouring.colours();
}

}  // namespace lightloom::planning

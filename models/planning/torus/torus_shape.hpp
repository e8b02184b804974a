#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::planning {

/// The geometry of ST(side, dims). A position is x1 + side x2 + side^2 x3 + ..., and its level is the sum of
/// its coordinates mod side. Every link leads to the next level, and the processors are on level 0, so a path
/// between two processors is a whole number of laps of `side` links.
///
/// Each row of positions that differ only in x1 has one processor, whose node number is the row number. An
/// offset identifies a displacement by the node that it reaches from node 0.
struct TorusShape {
  std::uint32_t side = 2;
  std::uint32_t dims = 2;

  std::string title() const { return "ST(" + std::to_string(side) + "," + std::to_string(dims) + ")"; }

  std::uint32_t positions() const { return stride(dims); }
  std::uint32_t processors() const { return stride(dims - 1); }
  std::uint32_t max_laps() const { return dims * (side - 1) / side; }
  LIGHTLOOM_RENAMED_TO(max_laps) std::uint32_t most_laps() const { return max_laps(); }

  std::uint32_t level_of(std::uint32_t position) const {
    std::uint32_t sum = 0;
    for (; position > 0; position /= side) sum += position % side;
    return sum % side;
  }

  /// The node's own position, or that of the router on `level` in its row.
  std::uint32_t position_of(std::uint32_t node, std::uint32_t level = 0) const {
    return node * side + (level + side - level_of(node)) % side;
  }
  std::uint32_t node_at(std::uint32_t position) const { return position / side; }

  /// Where the link that leaves `position` along `dim` ends.
  std::uint32_t neighbour(std::uint32_t position, std::uint32_t dim) const {
    const std::uint32_t step = stride(dim);
    return position / step % side == side - 1 ? position - (side - 1) * step : position + step;
  }

  /// The paper's path pattern: the number of links that an offset takes along each dimension.
  std::vector<std::uint32_t> pattern_of(std::uint32_t offset) const {
    std::vector<std::uint32_t> pattern;
    for (std::uint32_t rest = position_of(offset); pattern.size() < dims; rest /= side) {
      pattern.push_back(rest % side);
    }
    return pattern;
  }

  /// Returns the offset whose pattern is that of `offset` rotated by one dimension.
  std::uint32_t rotated(std::uint32_t offset) const { return position_of(offset) % processors(); }

  std::uint32_t node_after(std::uint32_t node, std::uint32_t offset) const {
    return add_coordinates(node, offset, std::identity());
  }
  std::uint32_t offset_between(std::uint32_t source, std::uint32_t destination) const {
    return add_coordinates(destination, source,
                           [this](std::uint32_t coordinate) { return side - coordinate; });
  }

 private:
  std::uint32_t stride(std::uint32_t dim) const {
    std::uint32_t product = 1;
    while (dim-- > 0) product *= side;
    return product;
  }

  /// Computes left + term(right) in each coordinate, modulo `side`. A term is at most `side`.
  std::uint32_t add_coordinates(std::uint32_t left, std::uint32_t right, const auto& term) const {
    std::uint32_t total = 0;
    for (std::uint32_t step = 1; left > 0 || right > 0; left /= side, right /= side, step *= side) {
      const std::uint32_t sum = left % side + term(right % side);
      total += (sum < side ? sum : sum - side) * step;
    }
    return total;
  }
};

}  // namespace lightloom::planning

#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// Counts events on a grid whose extent is not known beforehand, in fixed memory. When an event falls
/// beyond the grid, neighbouring columns or rows merge in pairs.
class HopHistogram {
 public:
  static constexpr std::uint64_t side = 256;

  void add(std::uint64_t x, std::uint64_t y, std::uint32_t tag = 0);

  /// `columns` and `rows`, the `x_step` and `y_step` of a cell, and `counts` row by row. If no cell mixes
  /// tags, and `with_tags`, also `tags`.
  scenario::Value fields(bool with_tags = false) const;

 private:
  struct Cell {
    std::uint64_t count = 0;
    std::uint32_t tag = 0;
  };

  void merge(Cell& into, const Cell& more);
  void coarsen(unsigned x_bits, unsigned y_bits);

  std::vector<Cell> cells_ = std::vector<Cell>(side * side);
  unsigned x_shift_ = 0;
  unsigned y_shift_ = 0;
  bool tags_mix_ = false;
};

}  // namespace lightloom::report

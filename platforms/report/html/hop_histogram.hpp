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

  /// Returns `columns`, `rows`, the cell size as `x_step` and `y_step`, and `counts` in row-major order.
  /// `tags` is included if `with_tags` is set and no cell mixes tags.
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

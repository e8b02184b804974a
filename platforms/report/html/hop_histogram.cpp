#include "lightloom/platforms/report/html/hop_histogram.hpp"

#include <algorithm>
#include <utility>

namespace lightloom::report {

void HopHistogram::add(std::uint64_t x, std::uint64_t y, std::uint32_t tag) {
  while (x >> x_shift_ >= side) coarsen(1, 0);
  while (y >> y_shift_ >= side) coarsen(0, 1);
  merge(cells_[(y >> y_shift_) * side + (x >> x_shift_)], {1, tag});
}

void HopHistogram::merge(Cell& into, const Cell& more) {
  if (more.count == 0) return;
  if (into.count > 0 && into.tag != more.tag) tags_mix_ = true;
  into = {into.count + more.count, more.tag};
}

void HopHistogram::coarsen(unsigned x_bits, unsigned y_bits) {
  const std::vector<Cell> fine = std::exchange(cells_, std::vector<Cell>(side * side));
  for (std::size_t index = 0; index < fine.size(); ++index)
    merge(cells_[(index / side >> y_bits) * side + (index % side >> x_bits)], fine[index]);
  x_shift_ += x_bits;
  y_shift_ += y_bits;
}

scenario::Value HopHistogram::fields(bool with_tags) const {
  std::size_t columns = 0;
  std::size_t rows = 0;
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    if (cells_[index].count == 0) continue;
    columns = std::max(columns, index % side + 1);
    rows = index / side + 1;
  }
  scenario::Value::List counts;
  scenario::Value::List tags;
  for (std::size_t index = 0; index < rows * side; ++index) {
    if (index % side >= columns) continue;
    counts.emplace_back(cells_[index].count);
    tags.emplace_back(cells_[index].tag);
  }
  scenario::Value grid;
  grid.set("columns", columns)
      .set("rows", rows)
      .set("x_step", std::uint64_t{1} << x_shift_)
      .set("y_step", std::uint64_t{1} << y_shift_)
      .set("counts", std::move(counts));
  if (with_tags && !tags_mix_) grid.set("tags", std::move(tags));
  return grid;
}

}  // namespace lightloom::report

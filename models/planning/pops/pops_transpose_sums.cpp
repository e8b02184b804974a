#include "lightloom/models/planning/pops/pops_transpose_sums.hpp"

#include <bit>

namespace lightloom::planning {
namespace {

/// Folds the g by g square of nodes onto one corner.
class SquareFold {
 public:
  SquareFold(PopsShape shape, Schedule& schedule) : shape_(shape), schedule_(schedule) {}

  Slot slots() const { return 2 * static_cast<Slot>(std::countr_zero(shape_.g)); }
  NodeId bottom_left() const { return shape_.node(shape_.g - 1, 0); }

  /// The paper's routings (1) to (3), repeated on the upper left quadrant.
  void to_top_left(Slot slot, Lane lane) {
    for (std::uint32_t half = shape_.g / 2; half > 0; half /= 2, slot += 2) {
      transpose(slot, {half, 0}, {0, 0}, half, lane);
      transpose(slot, {0, half}, {half, half}, half, lane);
      transpose(slot + 1, {half, half}, {0, 0}, half, lane);
    }
  }

  /// The mirror image of `to_top_left`, using only the senders, receivers and couplers that it leaves free.
  void to_bottom_left(Slot slot, Lane lane) {
    for (std::uint32_t half = shape_.g / 2; half > 0; half /= 2, slot += 2) {
      const std::uint32_t top = shape_.g - 2 * half;
      transpose(slot, {top, 0}, {top, half}, half, lane);
      transpose(slot, {top + half, half}, {top + half, 0}, half, lane);
      transpose(slot + 1, {top, half}, {top + half, 0}, half, lane);
    }
  }

 private:
  struct Corner {
    std::uint32_t group;
    std::uint32_t member;
  };

  /// Transposing puts each node of a group on a different coupler.
  void transpose(Slot slot, Corner from, Corner to, std::uint32_t side, Lane lane) {
    for (std::uint32_t row = 0; row < side; ++row) {
      for (std::uint32_t column = 0; column < side; ++column) {
        shape_.join(schedule_, slot, shape_.node(from.group + row, from.member + column),
                    shape_.node(to.group + column, to.member + row), lane);
      }
    }
  }

  PopsShape shape_;
  Schedule& schedule_;
};

}  // namespace

void plan_large_group_sum(PopsShape shape, const Collective& sum, Plan& plan) {
  SquareFold fold(shape, plan.schedule);
  Slot slot = 0;
  for (const Lane lane : sum.lanes) {
    for (std::uint32_t first = shape.g; first < shape.d; first += shape.g, ++slot) {
      for (std::uint32_t group = 0; group < shape.g; ++group) {
        for (std::uint32_t column = 0; column < shape.g; ++column) {
          shape.join(plan.schedule, slot, shape.node(group, first + column), shape.node(column, group), lane);
        }
      }
    }
    fold.to_top_left(slot, lane);
    slot += fold.slots();
    plan.holders.push_back(0);
  }
}

void plan_paired_sum(PopsShape shape, const Collective& sum, Plan& plan) {
  SquareFold fold(shape, plan.schedule);
  for (std::uint32_t index = 0; index < sum.lanes.size(); ++index) {
    const Slot slot = index / 2 * fold.slots();
    if (index % 2 == 0) {
      fold.to_top_left(slot, sum.lanes[index]);
    } else {
      fold.to_bottom_left(slot, sum.lanes[index]);
    }
    plan.holders.push_back(index % 2 == 0 ? 0 : fold.bottom_left());
  }
}

void plan_batched_sum(PopsShape shape, const Collective& sum, Plan& plan) {
  SquareFold fold(shape, plan.schedule);
  plan.input_rows = sum.max_items_per_node;
  Slot slot = 0;
  for (const Lane first : sum.lanes) {
    const Lane second = first.moved_by(sum.row_cells);
    for (std::uint32_t row = 0; row < plan.input_rows; row += 2, slot += fold.slots()) {
      const Lane even = first.moved_by(row * sum.row_cells);
      const Lane odd = second.moved_by(row * sum.row_cells);
      fold.to_top_left(slot, even);
      if (row > 0) plan.schedule.local(0, slot + fold.slots(), hal::Action::add, first, even.cell);
      if (row + 1 == plan.input_rows) continue;
      fold.to_bottom_left(slot, odd);
      if (row > 0)
        plan.schedule.local(fold.bottom_left(), slot + fold.slots(), hal::Action::add, second, odd.cell);
    }
    shape.hop(plan.schedule, slot++, fold.bottom_left(), second, 0, first, plan.schedule.new_packet(),
              hal::Action::take_add);
    plan.holders.push_back(0);
  }
}

}  // namespace lightloom::planning

#pragma once

#include <cstdint>
#include <span>

#include "lightloom/kernels/fixed/format.hpp"
#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::sum {

/// Computes the prefix sums of all the node's items backwards from `last`, those of its last item.
template <class Row>
void fill_prefixes(rt::Task& task, const Row& last, std::size_t row_words,
                   std::span<const std::int32_t> items, fixed::Format format,
                   std::span<fixed::Narrowed> prefixes) {
  for (std::size_t word = 0; word < row_words; ++word) {
    fixed::Wide prefix = last[word];
    for (std::size_t row = items.size() / row_words; row-- > 0;) {
      const std::size_t index = row * row_words + word;
      prefixes[index] = fixed::saturate(prefix, format);
      prefix = fixed::wrapping_add(prefix, -fixed::Wide{items[index]});
    }
  }
  const hal::CostTable& costs = task.costs();
  task.charge(hal::Cycles{items.size()} * (costs.compare + 2 * costs.move) +
              hal::Cycles{row_words} * (costs.loop / 2));
}

}  // namespace lightloom::sum

#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <boost/random/taus88.hpp>

namespace lightloom::topology {

/// Pseudo-random choices for a heuristic search. The seed is fixed, so results are reproducible.
class SearchOrder {
 public:
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  double fraction() { return engine_() * 0x1p-32; }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t size = items.size(); size > 1; --size) std::swap(items[size - 1], items[below(size)]);
  }

 private:
  boost::random::taus88 engine_;
};

}  // namespace lightloom::topology

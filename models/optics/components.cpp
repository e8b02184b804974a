#include "lightloom/models/optics/components.hpp"

#include <utility>

namespace lightloom::optics {

Path Components::path(std::string name, const LossChain& between) const {
  Path whole{std::move(name)};
  whole.chain.loss("insertion", insertion).append(between);
  for (const AddedElement& each : added) {
    if (each.path.empty() || each.path == whole.name) whole.chain.add(each.element);
  }
  whole.chain.loss("detector", detector_coupling);
  if (penalty.max.value > 0) whole.chain.penalty("penalty", penalty);
  whole.chain.reserve("reserve", reserve);
  return whole;
}

}  // namespace lightloom::optics

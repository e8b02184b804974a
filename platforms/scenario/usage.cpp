#include "lightloom/platforms/scenario/usage.hpp"

#include <algorithm>

namespace lightloom::scenario {

void set_utilisation(const std::vector<core::ResourceUse>& uses, core::Time span, Result& result) {
  // Beyond this many the list would dwarf the rest of the result, so only the busiest are kept.
  constexpr std::size_t max_listed = 16384;
  std::vector<const core::ResourceUse*> used;
  for (const core::ResourceUse& use : uses) {
    if (use.busy > 0) used.push_back(&use);
  }
  const auto last = used.begin() + static_cast<std::ptrdiff_t>(std::min(used.size(), max_listed));
  const auto is_busier = [](const core::ResourceUse* one, const core::ResourceUse* other) {
    return one->busy != other->busy ? one->busy > other->busy : one < other;
  };
  std::partial_sort(used.begin(), last, used.end(), is_busier);
  used.erase(last, used.end());

  // A burst is counted in full when it ends, so one that began before the span could push the fraction
  // above 1.
  const auto share = [span](const core::ResourceUse* use) {
    return static_cast<double>(use->busy) / static_cast<double>(std::max(span, use->busy));
  };
  Utilisation& utilisation = result.utilisation = {};
  for (const core::ResourceUse* use : used) utilisation.resources.push_back({use->name, share(use)});
  if (used.empty()) return;
  utilisation.busiest = used.front()->name;
  utilisation.peak = share(used.front());
  utilisation.peak_of_capacity = std::min(utilisation.peak / used.front()->ceiling, 1.0);
}

}  // namespace lightloom::scenario

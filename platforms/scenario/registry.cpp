#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::scenario {

std::vector<Key> Registry::all_keys() const {
  std::vector<Key> keys;
  const auto add_from = [&keys](const auto& groups) {
    for (const KeyGroup& group : groups) keys.insert(keys.end(), group.keys.begin(), group.keys.end());
  };
  add_from(shared);
  add_from(fabrics);
  add_from(workloads);
  return keys;
}

}  // namespace lightloom::scenario

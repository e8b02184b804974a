#include "lightloom/platforms/scenario/registry.hpp"

#include <stdexcept>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

void require_distinct(const auto& parts, const std::string& kind) {
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    for (auto earlier = parts.begin(); earlier != part; ++earlier) {
      if constexpr (requires { part->operation; }) {
        if (earlier->operation != part->operation) continue;
      }
      if (lower_case(earlier->name) == lower_case(part->name))
        throw std::logic_error("the registry has two " + kind + " named " + part->name);
    }
  }
}

}  // namespace

void Registry::require_distinct_names() const {
  require_distinct(fabrics, "fabrics");
  require_distinct(workloads, "workloads");
  require_distinct(routing_algorithms, "routing algorithms");
  require_distinct(pops_schedules, "POPS schedules");
}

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

#include "lightloom/platforms/explore/run_together.hpp"

#include <deque>
#include <iostream>

#include "lightloom/platforms/debug/kernel_console.hpp"
#include "lightloom/platforms/systems/run_limits.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::explore {

std::vector<scenario::Result> run_together(std::vector<systems::RunPlan> plans) {
  systems::require_memory_for(plans);
  std::deque<systems::System> built;
  std::vector<systems::System*> watched;
  watched.reserve(plans.size());
  for (systems::RunPlan& plan : plans)
    watched.push_back(&built.emplace_back(fmt::format("system_{}", built.size()).c_str(), std::move(plan)));
  debug::simulate_with_console(std::cerr, watched);

  // Destroy the systems in reverse order, because SystemC takes quadratic time to destroy modules in creation
  // order.
  std::vector<scenario::Result> results(built.size());
  for (; !built.empty(); built.pop_back()) results[built.size() - 1] = built.back().result();
  return results;
}

}  // namespace lightloom::explore

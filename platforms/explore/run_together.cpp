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
  for (systems::RunPlan& plan : plans)
    built.emplace_back(fmt::format("system_{}", built.size()).c_str(), std::move(plan));
  {
    debug::KernelConsole console(std::cerr);
    for (systems::System& system : built) console.watch(system.context());
    systems::simulate();
  }

  // Destroy the systems in reverse order, because SystemC takes quadratic time to destroy modules in creation
  // order.
  std::vector<scenario::Result> results(built.size());
  for (; !built.empty(); built.pop_back()) results[built.size() - 1] = built.back().result();
  return results;
}

}  // namespace lightloom::explore

#include "lightloom/models/planning/pops/pops_compiler.hpp"

#include <algorithm>

#include "lightloom/models/planning/pops/pops_permutation.hpp"
#include "lightloom/models/planning/pops/pops_prefix_sum.hpp"
#include "lightloom/models/planning/pops/pops_retiming.hpp"
#include "lightloom/models/planning/pops/pops_ring.hpp"
#include "lightloom/models/planning/pops/pops_spreading.hpp"
#include "lightloom/models/planning/pops/pops_sums.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {

std::vector<PopsSchedule> built_in_pops_schedules() {
  std::vector<PopsSchedule> all;
  // Each of these planners finds the name in the collective.
  const auto add = [&all](Operation operation, const std::vector<std::string>& names,
                          Plan (*plan)(PopsShape, const Collective&)) {
    all.push_back({"auto", operation, plan});
    for (const std::string& name : names) all.push_back({name, operation, plan});
  };
  add(Operation::sum, pops_sum_algorithms(), plan_pops_sum);
  add(Operation::all_reduce, {"sum-broadcast"}, plan_pops_all_reduce);
  all.push_back({"euler-ring", Operation::all_reduce, plan_pops_ring_all_reduce});
  add(Operation::prefix_sum, {"chained", "mirrored"}, plan_pops_prefix_sum);
  add(Operation::broadcast, {"star"}, plan_pops_broadcast);
  add(Operation::permute, {"direct", "relayed"}, plan_pops_permutation);
  add(Operation::all_to_all, {"frame"}, plan_pops_all_to_all);
  return all;
}

std::vector<std::string> PopsCompiler::algorithms(Operation operation) const {
  std::vector<std::string> names;
  for (const PopsSchedule& schedule : schedules_) {
    if (schedule.operation == operation && schedule.name != "auto") names.push_back(schedule.name);
  }
  return names;
}

Plan PopsCompiler::compile(const Collective& collective) const {
  for (const PopsSchedule& schedule : schedules_) {
    if (schedule.operation != collective.operation || schedule.name != collective.algorithm) continue;
    Plan plan = schedule.plan(shape_, collective);
    plan.schedule.finish();
    if (collective.delays.delivery > 1) {
      plan.schedule = retime_pops_schedule(shape_, plan.schedule, collective.delays.delivery);
      plan.formula.reset();
    }
    return plan;
  }
  throw BadInput("POPS has no schedule named " + collective.algorithm + " for this operation");
}

}  // namespace lightloom::planning

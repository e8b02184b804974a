#include "lightloom/models/planning/pops/pops_compiler.hpp"

#include <algorithm>

#include "lightloom/models/planning/pops/pops_permutation.hpp"
#include "lightloom/models/planning/pops/pops_prefix_sum.hpp"
#include "lightloom/models/planning/pops/pops_spreading.hpp"
#include "lightloom/models/planning/pops/pops_sums.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

struct PopsPlanner {
  std::vector<std::string> algorithms;
  Plan (*plan)(PopsShape, const Collective&);
};

PopsPlanner pops_planner(Operation operation) {
  switch (operation) {
    case Operation::sum:
      return {pops_sum_algorithms(), plan_pops_sum};
    case Operation::all_reduce:
      return {{"sum-broadcast"}, plan_pops_all_reduce};
    case Operation::prefix_sum:
      return {{"chained", "mirrored"}, plan_pops_prefix_sum};
    case Operation::broadcast:
      return {{"star"}, plan_pops_broadcast};
    case Operation::permute:
      return {{"direct", "relayed"}, plan_pops_permutation};
    case Operation::all_to_all:
      return {{"frame"}, plan_pops_all_to_all};
  }
  throw BadInput("there is no such operation");
}

}  // namespace

std::vector<std::string> PopsCompiler::algorithms(Operation operation) const {
  return pops_planner(operation).algorithms;
}

Plan PopsCompiler::compile(const Collective& collective) const {
  const PopsPlanner planner = pops_planner(collective.operation);
  if (collective.algorithm != "auto" && std::ranges::count(planner.algorithms, collective.algorithm) == 0)
    throw BadInput("POPS has no schedule named " + collective.algorithm + " for this operation");
  Plan plan = planner.plan(shape_, collective);
  plan.schedule.finish();
  return plan;
}

}  // namespace lightloom::planning

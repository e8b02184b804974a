#include "lightloom/models/planning/pops_compiler.hpp"

#include "lightloom/models/planning/pops_sums.hpp"

namespace lightloom::planning {

std::vector<std::string> PopsCompiler::algorithms(Operation operation) const {
  return operation == Operation::sum ? pops_sum_algorithms() : std::vector<std::string>{};
}

Plan PopsCompiler::compile(const Collective& collective) const {
  Plan plan = plan_pops_sum(shape_, collective);
  plan.schedule.finish();
  return plan;
}

}  // namespace lightloom::planning

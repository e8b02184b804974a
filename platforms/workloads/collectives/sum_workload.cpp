#include "lightloom/platforms/workloads/collectives/summation.hpp"
#include "lightloom/platforms/workloads/collectives/totals.hpp"

namespace lightloom::workloads {
namespace {

class SumWorkload final : public Summation {
 public:
  using Summation::Summation;

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    const std::vector<fixed::Narrowed> totals = collect(memories);
    report_totals(totals, input().format, result);
    if (scheduled()) {
      result.own_fields.set("schedule.holders",
                            scenario::Value::List(plan()->holders.begin(), plan()->holders.end()));
    }
    return first_difference(totals, sequential_totals(input()));
  }

 private:
  std::vector<fixed::Narrowed> collect(std::span<node::NodeMemory> memories) const {
    if (!scheduled()) return {results(memories[0]).begin(), results(memories[0]).end()};
    std::vector<fixed::Narrowed> totals;
    for (std::size_t index = 0; index < scheduled()->lanes.size(); ++index) {
      const planning::Lane lane = scheduled()->lanes[index];
      const auto words = results(memories[plan()->holders[index]]).subspan(lane.cell, lane.words);
      totals.insert(totals.end(), words.begin(), words.end());
    }
    return totals;
  }
};

std::unique_ptr<scenario::Workload> plan_sum(scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
  constexpr auto operation = planning::Operation::sum;
  const AlgorithmChoice choice = choose_algorithm(scenario, fabric, operation, {"tree"});
  return std::make_unique<SumWorkload>(scenario, fabric.nodes(), operation, choice,
                                       read_items(scenario, fabric.nodes()),
                                       Summation::Portable{"tree", sum::Method::tree_to_first});
}

}  // namespace

void add_sum_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"sum",
        "Adds each problem's items. Any fabric: tree. On POPS: transpose, paired, batched, "
        "large-group, pipelined. On a sparse torus: lines"},
       plan_sum});
}

}  // namespace lightloom::workloads

#include "lightloom/kernels/sum/scheduled_sum.hpp"
#include "lightloom/platforms/workloads/scheduling.hpp"
#include "lightloom/platforms/workloads/totals.hpp"

namespace lightloom::workloads {
namespace {

class ScheduledSum final : public scenario::KernelWorkload {
 public:
  ScheduledSum(Items items, ScheduledPlan scheduled)
      : items_(std::move(items)), scheduled_(std::move(scheduled)) {}

  std::string algorithm() const override { return scheduled_.plan.algorithm; }
  bool has_output() const override { return true; }
  scenario::Program program() const override { return {"scheduled_sum", sum::scheduled_sum}; }
  const planning::Plan* plan() const override { return &scheduled_.plan; }

  node::NodeMemory load(core::NodeId node) const override {
    const std::size_t row = items_.table.columns;
    auto memory = node::NodeMemory::for_job<sum::ScheduledSumJob>();
    memory.set_job(sum::ScheduledSumJob{scheduled_.place(memory, node, row * plan()->input_rows),
                                        memory.place(items_.of_node(node, plan()->schedule.nodes())),
                                        memory.reserve<fixed::Narrowed>(row), items_.table.format,
                                        plan()->input_rows});
    return memory;
  }

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    std::vector<fixed::Narrowed> totals;
    for (std::size_t index = 0; index < scheduled_.lanes.size(); ++index) {
      const hal::Memory holder = memories[plan()->holders[index]].view();
      const planning::Lane lane = scheduled_.lanes[index];
      const auto words = holder[holder.job<sum::ScheduledSumJob>().totals].subspan(lane.cell, lane.words);
      totals.insert(totals.end(), words.begin(), words.end());
    }
    report_totals(totals, items_.table.format, result);
    result.fields.set("schedule.holders",
                      scenario::Value::List(plan()->holders.begin(), plan()->holders.end()));
    return first_difference(totals, sequential_totals(items_.table));
  }

 private:
  Items items_;
  ScheduledPlan scheduled_;
};

std::unique_ptr<scenario::Workload> plan_sum(scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
  const AlgorithmChoice choice = choose_algorithm(scenario, fabric, planning::Operation::sum, {});
  Items items = read_items(scenario, fabric.nodes());
  const planning::Collective sum{
      .operation = planning::Operation::sum,
      .most_items_a_node = static_cast<std::uint32_t>(block_of(0, fabric.nodes(), items.table.rows()).count)};
  ScheduledPlan scheduled =
      compile_schedule(scenario, choice, sum, items, word_bytes_for(items.table.format, items.table.rows()));
  return std::make_unique<ScheduledSum>(std::move(items), std::move(scheduled));
}

}  // namespace

void add_sum_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"sum", "Adds each problem's items. On POPS: transpose, paired, batched, large-group, pipelined"},
       plan_sum});
}

}  // namespace lightloom::workloads

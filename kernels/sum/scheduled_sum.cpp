#include "lightloom/kernels/sum/scheduled_sum.hpp"

#include "lightloom/kernels/sum/saturation_cost.hpp"

namespace lightloom::sum {

rt::Routine scheduled_sum(rt::Task& task) {
  const hal::Memory memory = task.memory();
  const auto& job = memory.job<ScheduledSumJob>();
  const std::span<fixed::Wide> cells = memory[job.table.cells];
  const std::span<fixed::Narrowed> totals = memory[job.totals];

  std::size_t cell = 0;
  for (const std::int32_t word : memory[job.items]) {
    cells[cell] += word;
    if (++cell == job.cell_rows * totals.size()) cell = 0;
  }
  task.charge(hal::Cycles{job.items.count} * (task.costs().add + task.costs().loop / 4));

  co_await comm::run_table(task, job.table);

  for (std::size_t word = 0; word < totals.size(); ++word)
    totals[word] = fixed::saturate(cells[word], job.format);
  task.charge(task.costs().loop + totals.size() * saturation_cycles(task.costs()));
}

}  // namespace lightloom::sum

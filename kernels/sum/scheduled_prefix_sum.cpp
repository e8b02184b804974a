#include "lightloom/kernels/sum/scheduled_prefix_sum.hpp"

#include "lightloom/kernels/sum/local_prefixes.hpp"

namespace lightloom::sum {

rt::Routine scheduled_prefix_sum(rt::Task& task) {
  const hal::Memory memory = task.memory();
  const auto& job = memory.job<ScheduledPrefixSumJob>();
  const std::span<fixed::Wide> cells = memory[job.table.cells];
  const std::span<const std::int32_t> items = memory[job.items];

  for (std::size_t index = 0; index < items.size(); ++index) cells[index % job.row_words] += items[index];
  task.charge(hal::Cycles{items.size()} * (task.costs().move + task.costs().loop / 4));

  co_await comm::run_table(task, job.table);
  fill_prefixes(task, cells, job.row_words, items, job.format, memory[job.prefixes]);
}

}  // namespace lightloom::sum

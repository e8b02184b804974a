#include "lightloom/platforms/workloads/collectives/summation.hpp"

#include <utility>

#include "lightloom/kernels/sum/portable_prefix_sum.hpp"
#include "lightloom/kernels/sum/portable_sum.hpp"
#include "lightloom/kernels/sum/scheduled_prefix_sum.hpp"
#include "lightloom/kernels/sum/scheduled_sum.hpp"

namespace lightloom::workloads {

Summation::Summation(scenario::Scenario& scenario, core::NodeId nodes, planning::Operation operation,
                     const AlgorithmChoice& choice, Items items, Portable portable)
    : nodes_(nodes),
      operation_(operation),
      items_(std::move(items)),
      word_bytes_(word_bytes_for(input().format, input().rows())),
      portable_(std::move(portable)) {
  check_words_held(nodes, input().columns);
  AlgorithmChoice chosen = choice;
  drop_unfit_schedule(scenario, chosen, operation, items_, word_bytes_);
  if (chosen.scheduler == nullptr) return;
  planning::Collective collective{.operation = operation};
  if (operation == planning::Operation::sum)
    collective.max_items_per_node = static_cast<std::uint32_t>(block_of(0, nodes, input().rows()).count);
  scheduled_ = compile_schedule(scenario, chosen, collective, items_, word_bytes_);
}

scenario::Program Summation::program() const {
  if (is_prefix_sum()) {
    if (scheduled_) return scheduled_program("scheduled_prefix_sum", sum::scheduled_prefix_sum);
    return {"portable_prefix_sum", sum::portable_prefix_sum};
  }
  if (scheduled_) return scheduled_program("scheduled_sum", sum::scheduled_sum);
  return {"portable_sum", sum::portable_sum};
}

node::NodeMemory Summation::load(core::NodeId node) const {
  return scheduled_ ? load_scheduled(node) : load_portable(node);
}

std::span<const fixed::Narrowed> Summation::results(node::NodeMemory& memory) const {
  const hal::Memory view = memory.view();
  const std::size_t min_words = is_prefix_sum() ? 0 : input().columns;
  if (!scheduled_) return memory.checked(view.job<sum::PortableJob>().results, min_words);
  if (is_prefix_sum()) return memory.checked(view.job<sum::ScheduledPrefixSumJob>().prefixes);
  return memory.checked(view.job<sum::ScheduledSumJob>().totals, min_words);
}

node::NodeMemory Summation::load_scheduled(core::NodeId node) const {
  const auto row = static_cast<std::uint32_t>(input().columns);
  const std::span<const std::int32_t> own = items_.of_node(node, nodes_);
  if (is_prefix_sum()) {
    auto memory = node::NodeMemory::for_job<sum::ScheduledPrefixSumJob>();
    memory.set_job(sum::ScheduledPrefixSumJob{scheduled_->place(memory, node, row), memory.place(own),
                                              memory.reserve<fixed::Narrowed>(own.size()), input().format,
                                              row});
    return memory;
  }
  const std::uint32_t cell_rows = scheduled_->plan.input_rows;
  auto memory = node::NodeMemory::for_job<sum::ScheduledSumJob>();
  memory.set_job(sum::ScheduledSumJob{scheduled_->place(memory, node, std::size_t{row} * cell_rows),
                                      memory.place(own), memory.reserve<fixed::Narrowed>(row), input().format,
                                      cell_rows});
  return memory;
}

node::NodeMemory Summation::load_portable(core::NodeId node) const {
  const std::size_t row = input().columns;
  const std::span<const std::int32_t> own = items_.of_node(node, nodes_);
  const std::size_t totals = portable_.method == sum::Method::tree_to_first && node != 0 ? 0 : row;
  auto memory = node::NodeMemory::for_job<sum::PortableJob>();
  memory.set_job(
      sum::PortableJob{.items = memory.place(own),
                       .results = memory.reserve<fixed::Narrowed>(is_prefix_sum() ? own.size() : totals),
                       .sums = memory.reserve<std::byte>(row * word_bytes_),
                       .incoming = memory.reserve<std::byte>(row * word_bytes_),
                       .word_bytes = word_bytes_,
                       .format = input().format,
                       .method = portable_.method});
  return memory;
}

}  // namespace lightloom::workloads

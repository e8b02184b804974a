#include "kernel.hpp"

lightloom::rt::Routine dot::kernel(rt::Task& task) {
  const hal::Memory memory = task.memory();
  Job& job = memory.job<Job>();
  comm::Bsp bsp(task, job.bsp);
  const auto partials = bsp.share(memory[job.partials]);

  const std::span<const std::int32_t> pairs = memory[job.pairs];
  fixed::Accumulator<Number> sum;
  for (std::size_t index = 0; index < pairs.size(); index += 2)
    sum.add_product(Number::from_raw(pairs[index]), Number::from_raw(pairs[index + 1]));
  task.charge(pairs.size() / 2 * task.costs().add_product<Number>());

  const fixed::Wide partial = sum.wide();
  for (std::uint32_t node = 0; node < bsp.nodes(); ++node) bsp.put(node, {&partial, 1}, partials, bsp.node());
  co_await bsp.sync();

  for (const fixed::Wide each : memory[job.partials]) job.total += each;
  task.charge(bsp.nodes() * task.costs().add);
}

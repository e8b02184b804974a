#include "lightloom/kernels/sum/portable_prefix_sum.hpp"

#include "lightloom/kernels/sum/local_prefixes.hpp"

namespace lightloom::sum {

rt::Routine portable_prefix_sum(rt::Task& task) {
  using Part = PartialSums::Part;
  const hal::Memory memory = task.memory();
  const auto& job = memory.job<PortableJob>();
  comm::Messenger messenger(task);
  PartialSums sums(messenger, job);

  const std::uint32_t node = sums.node();
  for (std::uint32_t step = 1; step < sums.nodes(); step *= 2) {
    const Part out = node + step < sums.nodes() ? sums.whole(node + step) : Part{};
    const Part in = node >= step ? sums.whole(node - step) : Part{};
    co_await sums.exchange(out, in, PartialSums::Take::add);
  }
  fill_prefixes(task, sums, sums.words(), memory[job.items], job.format, memory[job.results]);
  task.charge(sums.words() * sums.cycles_per_word());
}

}  // namespace lightloom::sum

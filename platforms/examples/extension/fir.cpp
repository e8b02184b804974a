#include "fir.hpp"

#include <lightloom/kernels/comm/messenger.hpp>

lightloom::rt::Routine fir::kernel(lightloom::rt::Task& task) {
  const Job& job = task.memory().job<Job>();
  const std::span<std::int32_t> samples = task.memory()[job.samples];
  const std::span<std::int32_t> filtered = task.memory()[job.filtered];

  lightloom::comm::Messenger messenger(task);
  const std::uint32_t node = messenger.node();
  if (node + 1 < messenger.nodes()) co_await messenger.post_send(node + 1, samples.last(history));
  if (node > 0) co_await messenger.post_receive(node - 1, samples.first(history));
  co_await messenger.flush();

  for (std::size_t index = 0; index < filtered.size(); ++index) {
    std::int32_t sum = 0;
    for (std::size_t tap = 0; tap < taps.size(); ++tap) sum += taps[tap] * samples[index + history - tap];
    filtered[index] = sum;
  }
  task.charge(filtered.size() * (taps.size() * task.costs().multiply_accumulate + 2 * task.costs().move));
}

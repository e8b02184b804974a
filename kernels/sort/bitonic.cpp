#include "lightloom/kernels/sort/bitonic.hpp"

#include <new>
#include <utility>

#include "lightloom/kernels/comm/messenger.hpp"
#include "lightloom/kernels/sort/quicksort.hpp"

namespace lightloom::sort {
namespace {

/// Merges the lower or the upper half of two sorted runs of one length. Neither run can end before that half.
template <class Key>
void merge_half(std::span<const Key> own, std::span<const Key> other, bool keeps_lower, std::span<Key> half) {
  std::size_t from_own = 0;
  const std::size_t last = half.size() - 1;
  for (std::size_t done = 0; done <= last; ++done) {
    const Key mine = own[keeps_lower ? from_own : last - from_own];
    const Key theirs = other[keeps_lower ? done - from_own : last - (done - from_own)];
    const bool takes_own = keeps_lower ? mine <= theirs : mine >= theirs;
    half[keeps_lower ? done : last - done] = takes_own ? mine : theirs;
    from_own += takes_own ? 1 : 0;
  }
}

// Each merge starts by pairing mirror images, so every comparator puts the lower keys on the lower node. A
// missing node would hold only infinite keys, so its comparators are left out.
template <class Key>
rt::Routine bitonic_sort(rt::Task& task) {
  const hal::Memory memory = task.memory();
  auto& job = memory.job<BitonicJob>();
  const auto view = [&memory](hal::Array<std::byte> bytes) {
    return memory[hal::Array<Key>{bytes.offset, bytes.count / std::uint32_t{sizeof(Key)}}];
  };
  static_assert(sizeof(Quicksort<Key>) <= sizeof job.stack && alignof(Quicksort<Key>) <= 8);
  Work work;
  (new (job.stack.data()) Quicksort<Key>(view(job.keys)))->next_run(~std::uint32_t{0}, work);
  work.charge_to(task);

  comm::Messenger messenger(task);
  job.sorted = job.keys;
  hal::Array<std::byte> spare = job.spare;
  for (std::uint32_t span = 1; span < messenger.nodes(); span *= 2) {
    for (std::uint32_t distance = span; distance > 0; distance /= 2) {
      const std::uint32_t peer = messenger.node() ^ (distance == span ? 2 * span - 1 : distance);
      if (peer >= messenger.nodes()) continue;
      co_await messenger.post_receive(peer, view(job.incoming));
      co_await messenger.send(peer, view(job.sorted));
      merge_half<Key>(view(job.sorted), view(job.incoming), messenger.node() < peer, view(spare));
      std::swap(job.sorted, spare);
      work.compares = work.moves = view(spare).size();
      work.loops = 4;
      work.charge_to(task);
    }
  }
}

}  // namespace

rt::Routine bitonic(rt::Task& task) {
  const std::uint32_t key_bytes = task.memory().job<BitonicJob>().key_bytes;
  if (key_bytes == 1) return bitonic_sort<std::int8_t>(task);
  return key_bytes == 2 ? bitonic_sort<std::int16_t>(task) : bitonic_sort<std::int32_t>(task);
}

}  // namespace lightloom::sort

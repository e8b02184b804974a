#include "lightloom/kernels/sort/regular_sampling.hpp"

#include <algorithm>
#include <new>

#include "lightloom/kernels/sort/quicksort.hpp"
#include "lightloom/kernels/sort/run_merger.hpp"

namespace lightloom::sort {
namespace {

template <class Key>
class Sorter {
 public:
  Sorter(rt::Task& task, RegularSamplingJob& job)
      : job_(job), bsp_(task, job.bsp), keys_(view(job.keys).first(job.key_count)) {}

  rt::Task& task() const { return bsp_.task(); }

  rt::Routine run() {
    co_await sort_locally();
    co_await broadcast_samples();
    co_await bsp_.sync();

    co_await choose_splitters();
    send_blocks();
    co_await bsp_.sync(job_.merge_keys == 0 ? ~std::uint64_t{0}
                                            : std::uint64_t{job_.merge_keys} * sizeof(Key));

    co_await bsp_.unstage();
    co_await merge_blocks();
    co_await bsp_.sync();
  }

 private:
  std::span<Key> view(hal::Array<std::byte> bytes) const {
    return task().memory()[hal::Array<Key>{bytes.offset, bytes.count / std::uint32_t{sizeof(Key)}}];
  }
  bool uses_staging() const { return job_.run_keys > 0; }

  template <class T, class... Arguments>
  T& on_job_stack(Arguments... arguments) {
    static_assert(sizeof(T) <= sizeof job_.stack && alignof(T) <= 8);
    return *new (job_.stack.data()) T(arguments...);
  }

  rt::Routine sort_locally() {
    auto& quicksort = on_job_stack<Quicksort<Key>>(keys_);
    while (!quicksort.done()) {
      const std::span<Key> run =
          quicksort.next_run(uses_staging() ? job_.run_keys : ~std::uint32_t{0}, work_);
      work_.charge_to(task());
      if (uses_staging()) co_await bsp_.stage(run);
    }
  }

  /// Staged samples cross the host link once, and the array copies them to every node.
  rt::Routine broadcast_samples() {
    if (keys_.empty()) co_return;
    const std::span<Key> samples = view(job_.samples);
    for (std::uint32_t sample = 0; sample < samples.size(); ++sample)
      samples[sample] = keys_[sample_position(sample, job_.key_count, bsp_.nodes())];
    work_.moves += samples.size();
    work_.loops += 2 * samples.size();  // Each position takes a 64-bit division.
    work_.charge_to(task());
    if (uses_staging()) co_await bsp_.stage(samples);
    for (std::uint32_t node = 0; node < bsp_.nodes(); ++node) bsp_.send_staged(node, job_.key_count, samples);
  }

  rt::Routine choose_splitters() {
    const hal::Memory memory = task().memory();
    for (comm::Bsp::Message message; bsp_.messages() > 0;) {
      co_await bsp_.receive(message);
      memory[job_.lists][message.source] = {memory.offset_of(message.bytes.data()), message.tag};
    }
    SampleMerger<Key>(memory, memory[job_.lists], memory[job_.tree])
        .choose(bsp_.node(), memory[job_.splitters], work_);
    work_.charge_to(task());
  }

  /// Sends each node the primary blocks that overlap its share, as one message tagged with its position.
  void send_blocks() {
    if (keys_.empty()) return;
    const std::uint32_t nodes = bsp_.nodes();
    const std::span<const Splitter> splitters = task().memory()[job_.splitters];
    for (std::uint32_t node = 0; node < nodes; ++node) {
      const std::uint32_t before = splitters[node].own_samples_before;
      if (before > nodes) break;
      const bool starts_a_block = before == 0 || splitters[node].origin == bsp_.node();
      const std::uint32_t first_block = std::min(starts_a_block ? before : before - 1, nodes - 1);
      const std::uint32_t end_block =
          node + 1 < nodes ? std::min(splitters[node + 1].own_samples_before, nodes) : nodes;
      const std::uint32_t first = block_start(first_block, job_.key_count, nodes);
      const std::uint32_t end = block_start(end_block, job_.key_count, nodes);
      work_.loops += 3;
      work_.charge_to(task());
      if (first < end) bsp_.send_staged(node, first, keys_.subspan(first, end - first));
    }
  }

  rt::Routine merge_blocks() {
    const std::span<const Splitter> splitters = task().memory()[job_.splitters];
    const std::uint32_t node = bsp_.node();
    auto& merger = on_job_stack<RunMerger<Key>>(view(job_.bsp.inbox).data(), view(job_.keys).data());
    for (comm::Bsp::Message message; bsp_.messages() > 0;) {
      co_await bsp_.receive(message);
      const std::span<Key> blocks = message.as<Key>();
      job_.received_keys += static_cast<std::uint32_t>(blocks.size());
      const std::size_t first = keys_before(splitters[node], message);
      const std::size_t end =
          node + 1 < bsp_.nodes() ? keys_before(splitters[node + 1], message) : blocks.size();
      work_.loops += 4;
      merger.add(blocks.subspan(first, end - first), work_);
      work_.charge_to(task());
    }
    const std::span<Key> sorted = merger.finish(work_);
    work_.charge_to(task());
    job_.sorted = {task().memory().offset_of(sorted.data()), static_cast<std::uint32_t>(sorted.size_bytes())};
  }

  std::size_t keys_before(const Splitter& splitter, const comm::Bsp::Message& message) {
    const std::span<Key> keys = message.as<Key>();
    if (message.source == splitter.origin)
      return std::min<std::size_t>(std::max(splitter.position, message.tag) - message.tag, keys.size());
    const bool ties_come_first = message.source < splitter.origin;
    const auto end = std::partition_point(keys.begin(), keys.end(), [&](Key key) {
      ++work_.compares;
      return ties_come_first ? key <= splitter.key : key < splitter.key;
    });
    return static_cast<std::size_t>(end - keys.begin());
  }

  RegularSamplingJob& job_;
  comm::Bsp bsp_;
  std::span<Key> keys_;
  Work work_;
};

template <class Key>
rt::Routine sort_keys(rt::Task& task) {
  Sorter<Key> sorter(task, task.memory().job<RegularSamplingJob>());
  co_await sorter.run();
}

}  // namespace

rt::Routine regular_sampling(rt::Task& task) {
  const std::uint32_t key_bytes = task.memory().job<RegularSamplingJob>().key_bytes;
  if (key_bytes == 1) return sort_keys<std::int8_t>(task);
  return key_bytes == 2 ? sort_keys<std::int16_t>(task) : sort_keys<std::int32_t>(task);
}

}  // namespace lightloom::sort

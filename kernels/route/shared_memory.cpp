#include "lightloom/kernels/route/shared_memory.hpp"

#include "lightloom/kernels/comm/messenger.hpp"

namespace lightloom::route {
namespace {

/// One step is an all-to-all of requests, then one of replies. Replies overwrite their request batch.
class MemoryStepper {
 public:
  explicit MemoryStepper(rt::Task& task)
      : messenger_(task), memory_(task.memory()), job_(memory_.job<SharedMemoryJob>()) {}

  rt::Task& task() const { return messenger_.task(); }

  rt::Routine step(std::span<Access> accesses) {
    fill_batches(accesses);
    co_await exchange_requests();
    for (std::uint32_t source = 0; source < messenger_.nodes(); ++source) serve(source);
    co_await exchange_replies();
    deliver_replies(accesses);
  }

 private:
  static constexpr std::uint32_t write_flag = 1U << 31;

  [[gnu::always_inline]] std::span<std::uint32_t> batch(hal::Array<std::uint32_t> buffer,
                                                        std::uint32_t node) const {
    return memory_[buffer].subspan(std::size_t{node} * job_.batch_words, job_.batch_words);
  }
  std::uint32_t after(std::uint32_t shift) const { return (messenger_.node() + shift) % messenger_.nodes(); }
  std::uint32_t before(std::uint32_t shift) const { return after(messenger_.nodes() - shift); }

  void fill_batches(std::span<const Access> accesses) {
    const hal::CostTable& costs = task().costs();
    for (std::uint32_t node = 0; node < messenger_.nodes(); ++node) {
      batch(job_.outbox, node)[0] = 1;
      memory_[job_.reads][node] = 0;
    }
    task().charge(hal::Cycles{messenger_.nodes()} * 2 * costs.move);

    for (std::size_t index = 0; index < accesses.size(); ++index) {
      const Access& access = accesses[index];
      const AddressHash::Place place = job_.hash.place_of(access.address, messenger_.nodes());
      const std::span<std::uint32_t> requests = batch(job_.outbox, place.node);
      std::uint32_t& length = requests[0];
      requests[length++] = place.cell | (access.writes ? write_flag : 0);
      if (access.writes) {
        requests[length++] = access.value;
      } else {
        ++memory_[job_.reads][place.node];
      }
      memory_[job_.owners][index] = place.node;
    }
    const hal::Cycles local_work = hal::Cycles{job_.interval - 1} * costs.add;
    const hal::Cycles hashing = hal::Cycles{AddressHash::rounds + 1} * costs.multiply;
    task().charge(accesses.size() * (local_work + hashing + 2 * costs.divide + 3 * costs.move));
  }

  /// Empty batches are sent too, so the step's requests are complete once a batch has come from every node.
  rt::Routine exchange_requests() {
    for (std::uint32_t shift = 1; shift < messenger_.nodes(); ++shift) {
      const std::span<std::uint32_t> requests = batch(job_.outbox, after(shift));
      task().charge(task().costs().loop / 2);
      co_await messenger_.post_receive(before(shift), batch(job_.inbox, before(shift)));
      co_await messenger_.post_send(after(shift), requests.first(requests[0]));
    }
    co_await messenger_.flush();
  }

  void serve(std::uint32_t source) {
    const std::span<std::uint32_t> words =
        batch(source == messenger_.node() ? job_.outbox : job_.inbox, source);
    const std::span<std::uint32_t> module = memory_[job_.module];
    const std::uint32_t length = words[0];
    std::uint32_t replies = 0;
    for (std::uint32_t next = 1; next < length; ++next) {
      const std::uint32_t request = words[next];
      if ((request & write_flag) != 0) {
        module[request & ~write_flag] = words[++next];
      } else {
        words[replies++] = module[request];
      }
      task().charge(task().costs().compare + 2 * task().costs().move);
    }
    memory_[job_.replies][source] = replies;
    task().charge(2 * task().costs().move + task().costs().loop / 2);
  }

  rt::Routine exchange_replies() {
    for (std::uint32_t shift = 1; shift < messenger_.nodes(); ++shift) {
      const std::uint32_t replies_expected = memory_[job_.reads][after(shift)];
      const std::uint32_t replies_to_send = memory_[job_.replies][before(shift)];
      task().charge(2 * task().costs().compare + task().costs().loop / 2);
      if (replies_expected > 0)
        co_await messenger_.post_receive(after(shift),
                                         batch(job_.outbox, after(shift)).first(replies_expected));
      if (replies_to_send > 0)
        co_await messenger_.post_send(before(shift), batch(job_.inbox, before(shift)).first(replies_to_send));
    }
    co_await messenger_.flush();
  }

  /// Iterates in reverse, so that each batch's read count can serve as its cursor.
  void deliver_replies(std::span<Access> accesses) {
    for (std::size_t index = accesses.size(); index-- > 0;) {
      task().charge(task().costs().compare);
      if (accesses[index].writes) continue;
      const std::uint32_t owner = memory_[job_.owners][index];
      accesses[index].value = batch(job_.outbox, owner)[--memory_[job_.reads][owner]];
      task().charge(2 * task().costs().move);
    }
  }

  comm::Messenger messenger_;
  hal::Memory memory_;
  const SharedMemoryJob& job_;
};

}  // namespace

rt::Routine shared_memory(rt::Task& task) {
  const auto& job = task.memory().job<SharedMemoryJob>();
  const std::span<Access> accesses = task.memory()[job.accesses];
  MemoryStepper stepper(task);
  for (std::size_t first = 0; first < accesses.size(); first += job.slackness)
    co_await stepper.step(accesses.subspan(first, job.slackness));
}

}  // namespace lightloom::route

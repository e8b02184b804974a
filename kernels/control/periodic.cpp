#include "lightloom/kernels/control/periodic.hpp"

#include <algorithm>
#include <optional>

#include "lightloom/kernels/rt/ceiling_lock.hpp"
#include "lightloom/kernels/rt/compute.hpp"
#include "lightloom/kernels/sum/portable_sum.hpp"

namespace lightloom::control {
namespace {

rt::Priority priority_of(const PeriodicTask& task) {
  return static_cast<rt::Priority>(rt::kernel_priority + task.priority);
}

rt::Priority lock_ceiling(std::span<const PeriodicTask> tasks) {
  rt::Priority ceiling = 0;
  for (const PeriodicTask& task : tasks) {
    if (task.locked_work > 0) ceiling = std::max(ceiling, priority_of(task));
  }
  return ceiling;
}

/// What a node's tasks share. As the executive's hooks, it records each job's response.
struct Node final : rt::TraceHooks {
  explicit Node(rt::Task& main)
      : job(main.memory().job<PeriodicJob>()),
        parameters(main.memory()[job.tasks]),
        lock(lock_ceiling(parameters)),
        running_tasks(job.tasks.count) {}

  PeriodicTask& record_of(const rt::Task& task) { return parameters[task.number() - tasks[0]->number()]; }
  bool is_periodic(const rt::Task& task) const { return task.deadline() != hal::never; }

  void completed(const rt::Task& task, hal::Cycles response) override {
    if (!is_periodic(task)) return;
    PeriodicTask& record = record_of(task);
    ++record.completed_jobs;
    record.best_response = std::min(record.best_response, response);
    record.worst_response = std::max(record.worst_response, response);
  }

  void missed_deadline(const rt::Task& task) override {
    PeriodicTask& record = record_of(task);
    ++record.missed_deadlines;
    const hal::Cycles released = job.first_release + hal::Cycles{record.completed_jobs} * record.period;
    record.worst_response = std::max(record.worst_response, task.port().now() - released);
  }

  PeriodicJob& job;
  std::span<PeriodicTask> parameters;
  std::array<std::optional<rt::Task>, PeriodicJob::max_tasks> tasks;
  rt::CeilingLock lock;
  const rt::Task* lock_holder = nullptr;
  std::uint32_t running_tasks;
  rt::Event task_ended;
};

void read_sensors(rt::Task& task, const PeriodicJob& job, std::uint32_t period) {
  const std::span<std::int32_t> words = task.memory()[job.sum.items];
  for (std::uint32_t word = 0; word < words.size(); ++word)
    words[word] = sensor_word(job.sensor_seed, period, word);
  for (std::byte& part : task.memory()[job.sum.sums]) part = {};
  task.charge(task.costs().loop + words.size() * 2 * task.costs().add +
              hal::Cycles{job.sum.sums.count} * task.costs().move);
}

void log_totals(rt::Task& task, const PeriodicJob& job, std::uint32_t period) {
  const std::span<const fixed::Narrowed> results = task.memory()[job.sum.results];
  const std::span<fixed::Wide> row = task.memory()[job.totals].subspan(period * results.size());
  for (std::size_t word = 0; word < results.size(); ++word) row[word] = results[word].raw;
  task.charge(task.costs().loop + results.size() * 2 * task.costs().move);
}

rt::Routine run_jobs(rt::Task& task, Node& node) {
  const PeriodicTask& parameters = node.record_of(task);
  const bool is_control_loop = &parameters == node.parameters.data();
  rt::Timer timer;
  co_await timer.start_at(task, node.job.first_release, parameters.period);
  for (std::uint32_t period = 0; period < parameters.jobs; ++period) {
    co_await timer.next(task, "its next period");
    task.charge(task.costs().job);
    if (is_control_loop) {
      read_sensors(task, node.job, period);
      co_await sum::portable_sum(task);
      log_totals(task, node.job, period);
    }
    co_await rt::compute(task, parameters.work - parameters.locked_work);
    if (parameters.locked_work == 0) continue;
    co_await node.lock.acquire(task);
    node.lock_holder = &task;
    co_await rt::compute(task, parameters.locked_work);
    if (node.lock_holder != &task) ++node.job.errors;
    co_await node.lock.release(task);
  }
  co_await rt::atomically(task, [&task, &node] {
    task.executive().end_job(task);
    --node.running_tasks;
    node.task_ended.signal(task.executive(), task.port().now());
  });
}

rt::Routine transfer_bulk(rt::Task& task, Node& node) {
  PeriodicJob& job = node.job;
  const std::span<std::uint32_t> out = task.memory()[job.bulk_out];
  const std::span<std::uint32_t> in = task.memory()[job.bulk_in];
  comm::Messenger messenger(task, PeriodicJob::bulk_stream);
  const std::uint32_t next = (messenger.node() + 1) % messenger.nodes();
  const std::uint32_t previous = (messenger.node() + messenger.nodes() - 1) % messenger.nodes();
  bool sending = !out.empty();
  bool receiving = sending;
  for (std::uint32_t sequence = 0; sending || receiving; ++sequence) {
    task.charge(task.costs().loop);
    if (receiving) co_await messenger.post_receive(previous, in);
    if (sending) {
      sending = node.running_tasks > 0;
      out[0] = sequence | (sending ? 0 : PeriodicJob::last_message);
      co_await messenger.post_send(next, out);
    }
    co_await messenger.flush();
    if (!receiving) continue;
    receiving = (in[0] & PeriodicJob::last_message) == 0;
    ++((in[0] & ~PeriodicJob::last_message) == sequence ? job.bulk_messages : job.errors);
  }
  co_await node.task_ended.raise(task);
}

}  // namespace

rt::Routine periodic(rt::Task& task) {
  rt::Executive& executive = task.executive();
  Node node(task);
  for (std::size_t index = 0; index < node.parameters.size(); ++index) {
    const PeriodicTask& each = node.parameters[index];
    rt::Task& started =
        node.tasks[index].emplace(executive, each.name.data(), priority_of(each), each.deadline);
    executive.start(started, run_jobs(started, node));
  }
  rt::Task bulk(executive, "bulk", rt::kernel_priority + 1);
  executive.start(bulk, transfer_bulk(bulk, node));
  executive.set_hooks(&node);
  // This task has the lowest priority, so the others have ended by the time that it sees their signals.
  for (std::size_t ended = 0; ended <= node.parameters.size(); ++ended)
    co_await node.task_ended.next(task, "the end of the other tasks");
  executive.set_hooks(nullptr);
}

}  // namespace lightloom::control

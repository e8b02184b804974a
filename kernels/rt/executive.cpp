#include "lightloom/kernels/rt/executive.hpp"

#include <utility>

namespace lightloom::rt {

Task::Task(Executive& executive, const char* name, Priority priority, Cycles deadline)
    : rank_(static_cast<std::uint16_t>(2 * priority)),
      number_(executive.task_count_++),
      name_(name),
      deadline_(deadline),
      executive_(executive),
      port_(executive.port()),
      memory_(executive.memory()) {}

const hal::CostTable& Task::costs() const { return executive_.costs(); }

bool Task::attempt_now(Request& request) {
  port().mask_interrupts();
  if (!request.attempt()) wait_for(request);
  return keeps_processor();
}

void Task::wait_for(Request& request) {
  request_ = &request;
  if (!executive_.block(*this, request.what)) return;
  port().request_blocked();
  queue_ = nullptr;
  executive_.watched_sources_ |= 1U << Executive::bit_of(request.source);
  ++executive_.blocked_requests_;
}

bool Task::keeps_processor() {
  // A timeout may have moved the task to an outer routine.
  if (hal::charges_cycles || executive_.ready_ != this || timeout_ != nullptr) return false;
  port().unmask_interrupts();
  return true;
}

void Executive::start(Task& task, Routine body) {
  task.frame_ = body.release();
  if (executing_ != nullptr) port().mask_interrupts();
  Task** link = &tasks_;
  while (*link != nullptr && (*link)->rank_ >= task.rank_) link = &(*link)->next_;
  task.next_ = std::exchange(*link, &task);
  if (task.frame_) make_ready(task);
  if (executing_ != nullptr) port().unmask_interrupts();
}

void Executive::enable(hal::Irq irq) {
  port().mask_interrupts();
  port().write(hal::Register::irq_enable, port().read(hal::Register::irq_enable) | hal::mask_of(irq));
  port().unmask_interrupts();
}

void Executive::handle_nic_interrupt() {
  const Cycles now = port().now();
  std::uint32_t pending = port().read(hal::Register::irq_pending) & port().read(hal::Register::irq_enable);
  port().write(hal::Register::irq_pending, pending);
  for (; pending != 0; pending &= pending - 1)
    irq_events_[static_cast<std::size_t>(std::countr_zero(pending))].signal(*this, now);
}

void* Executive::preempt() {
  Task* const task = ready_;
  if (task == executing_) return nullptr;
  executing_ = task;
  switch_to(task);
  return task->frame_.address();
}

void Executive::check_deadlines() {
  const Cycles now = port().now();
  for (Task* task = tasks_; task != nullptr; task = task->next_) {
    if (task->released_at_ <= now && now - task->released_at_ > task->deadline_) miss_deadline(*task);
  }
}

void Executive::dispatch_above(Task* interrupted) {
  for (;;) {
    Task* const task = ready_;
    switch_to(task);
    if (task == interrupted) break;
    resume(*task);
  }
  executing_ = interrupted;
}

Task* Executive::choose() {
  switch_to(ready_);
  return ready_;
}

void Executive::step(Task& task) {
  // A native port may unwind a kernel with an exception.
  struct Restore {
    Task*& executing;
    Task* outer;
    ~Restore() { executing = outer; }
  } const restore{executing_, executing_};
  resume(task);
}

[[gnu::always_inline]] inline void Executive::resume(Task& task) {
  if (task.request_ != nullptr) [[unlikely]] {
    Request& request = *std::exchange(task.request_, nullptr);
    if (!request.attempt()) task.wait_for(request);
  } else if (!task.frame_) [[unlikely]] {
    end_job(task);
    dequeue(&ready_, task);
    if (task.state_ != Task::State::out_of_frames) task.state_ = Task::State::finished;
  } else {
    executing_ = &task;
    port().unmask_interrupts();
    task.frame_.resume();
    port().mask_interrupts();
  }
}

[[gnu::always_inline]] inline void Executive::forget_request() {
  if (--blocked_requests_ == 0 && hooks_ == nullptr) watched_sources_ = 0;
}

void Executive::retry_requests(const void* source) {
  for (Task* task = tasks_; task != nullptr; task = task->next_) {
    Request* const request = task->request_;
    if (task->state_ != Task::State::blocked || request == nullptr || request->source != source) continue;
    port().request_retried();
    // The task is marked ready first, so that a `wake` inside the attempt does not retry it recursively.
    task->state_ = Task::State::ready;
    if (request->attempt()) {
      task->request_ = nullptr;
      forget_request();
      enqueue(&ready_, *task, task->rank_);
    } else {
      task->state_ = Task::State::blocked;
      task->waits_for_ = request->what;
    }
  }
}

void Executive::make_ready(Task& task) {
  task.state_ = Task::State::ready;
  enqueue(&ready_, task, task.rank_);
}

/// A task waits either in an event's queue, or for its request.
void Executive::unblock(Task& task) {
  if (task.queue_ != nullptr) {
    dequeue(task.queue_, task);
  } else {
    forget_request();
  }
  make_ready(task);
}

bool Executive::dequeue(Task** queue, Task& task) {
  while (*queue != &task) {
    if (*queue == nullptr) return false;
    queue = &(*queue)->next_in_queue_;
  }
  *queue = task.next_in_queue_;
  return true;
}

/// A ready task stays ahead of the tasks of its new rank.
void Executive::set_rank(Task& task, unsigned rank) {
  task.rank_ = static_cast<std::uint16_t>(rank);
  if (dequeue(&ready_, task)) enqueue(&ready_, task, rank + 1);
}

void Executive::begin_job(Task& task, Cycles released_at) {
  task.released_at_ = released_at;
  if (hooks_ != nullptr) hooks_->released(task);
}

void Executive::end_job(Task& task) { record_response(task); }

void Executive::report_job(Task& task, Cycles response) {
  if (response > task.deadline_) miss_deadline(task);
  task.job_is_late_ = false;
  if (hooks_ != nullptr) hooks_->completed(task, response);
}

void Executive::miss_deadline(Task& task) {
  if (std::exchange(task.job_is_late_, true)) return;
  ++task.missed_deadlines_;
  if (hooks_ != nullptr) hooks_->missed_deadline(task);
  port().deadline_missed(task.name_, task.deadline_);
}

}  // namespace lightloom::rt

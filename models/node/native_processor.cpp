#include "lightloom/models/node/native_processor.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lightloom::node {
namespace {

hal::Array<std::byte> add_frame_arena(NodeMemory& memory, std::size_t bytes) {
  const hal::Array<std::byte> frames = memory.reserve<std::byte>(bytes);
  memory.shrink_to_fit();
  return frames;
}

}  // namespace

NativeProcessor::NativeProcessor(core::Context& context, NetworkInterface& interface, NodeMemory& memory,
                                 const ProcessorConfig& config)
    : context_(context),
      interface_(interface),
      config_(config),
      frames_(add_frame_arena(memory, config.frame_bytes)),
      executive_(*this, memory.view(), memory.view()[frames_], config_.costs) {
  interface.connect(*this);
  executive_.set_hooks(this);
}

void NativeProcessor::start(std::function<void()> on_finish) {
  on_finish_ = std::move(on_finish);
  for (const rt::Task& task : tasks_) check_frames(task);
  overhead_ += config_.costs.reset;
  accounted_until_ = context_.now();
  wake();
}

std::string NativeProcessor::waiting() const {
  const rt::Task& task = tasks_.front();
  if (task.state() == rt::Task::State::finished) return {};
  return fmt::format("task {} waits for {}", task.name(),
                     task.waits_for() != nullptr ? task.waits_for() : "the processor");
}

void NativeProcessor::set_alarm(hal::Cycles when) {
  ++alarm_generation_;
  if (when >= core::never / config_.cycle) return;
  context_.wheel.at<&NativeProcessor::on_alarm>(std::max(when * config_.cycle, context_.now()), *this,
                                                alarm_generation_);
}

void NativeProcessor::on_alarm(std::uint64_t generation) {
  if (generation != alarm_generation_) return;
  alarm_irq_pending_ = true;
  on_wake(wake_generation_);
}

void NativeProcessor::set_interrupt(bool level) {
  nic_irq_pending_ = level;
  // Wake through the timing wheel, so that kernel code never runs inside a call from the NIC.
  if (level && !stepping_) wake();
}

void NativeProcessor::switched_to(const rt::Task* task) {
  if (task != nullptr) overhead_ += config_.costs.task_switch;
  for (core::Probe* probe : context_.probes) {
    probe->task_switched(context_.now(), interface_.node(), task != nullptr ? task->name() : nullptr);
  }
}

void NativeProcessor::missed_deadline(const rt::Task& task) {
  context_.report(core::fault::missed_deadline,
                  fmt::format("task {} on node {} missed its deadline of {} cycles", task.name(),
                              interface_.node(), task.deadline()));
}

void NativeProcessor::wake() {
  context_.wheel.at<&NativeProcessor::on_wake>(context_.now(), *this, ++wake_generation_);
}

void NativeProcessor::on_wake(std::uint64_t generation) {
  if (generation != wake_generation_) return;
  ++wake_generation_;
  account_elapsed_time();
  stepping_ = true;
  run();
  stepping_ = false;
}

void NativeProcessor::account_elapsed_time() {
  const hal::Cycles elapsed = (context_.now() - accounted_until_) / config_.cycle;
  const hal::Cycles to_overhead = std::min(elapsed, overhead_);
  const hal::Cycles to_task =
      running_ != nullptr ? std::min(elapsed - to_overhead, running_->pending_cycles()) : 0;
  overhead_ -= to_overhead;
  if (running_ != nullptr) running_->pay(to_task);
  busy_cycles_ += to_overhead + to_task;
  context_.activity.processor_cycles += to_overhead + to_task;
  const bool still_busy = overhead_ > 0 || (running_ != nullptr && running_->pending_cycles() > 0);
  accounted_until_ = still_busy ? accounted_until_ + elapsed * config_.cycle : context_.now();
}

void NativeProcessor::run() {
  for (;;) {
    // Work that ends at the instant of an interrupt is done before the interrupt is taken.
    running_ = executive_.choose();
    const hal::Cycles pending = overhead_ + (running_ != nullptr ? running_->pending_cycles() : 0);
    if (running_ != nullptr && pending == 0) {
      step(*running_);
    } else if (std::exchange(alarm_irq_pending_, false) || nic_irq_pending_) {
      overhead_ += config_.costs.interrupt;
      executive_.handle_interrupt();
    } else {
      if (pending > 0) {
        // Long work is scheduled in parts, so that its end time cannot overflow.
        const hal::Cycles part = std::min(pending, hal::Cycles{1} << 34);
        context_.wheel.early_at<&NativeProcessor::on_wake>(accounted_until_ + part * config_.cycle, *this,
                                                           ++wake_generation_);
      }
      return;
    }
  }
}

void NativeProcessor::step(rt::Task& task) {
  executive_.step(task);
  check_frames(task);
  if (task.state() == rt::Task::State::finished && &task == &tasks_.front() && on_finish_) on_finish_();
}

void NativeProcessor::check_frames(const rt::Task& task) {
  if (task.state() != rt::Task::State::out_of_frames) return;
  context_.report(core::fault::firmware,
                  fmt::format("task {} on node {} needs more than the {} bytes of its frame arena",
                              task.name(), interface_.node(), config_.frame_bytes));
}

}  // namespace lightloom::node

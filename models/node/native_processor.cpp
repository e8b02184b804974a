#include "lightloom/models/node/native_processor.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

namespace lightloom::node {
namespace {

hal::Array<std::byte> add_frame_arena(NodeMemory& memory, std::size_t bytes) {
  const hal::Array<std::byte> frames = memory.reserve<std::byte>(bytes);
  memory.shrink_to_fit();
  return frames;
}

constexpr std::uint32_t nic_bit = 1U << hal::nic_line;
constexpr std::uint32_t alarm_bit = 1U << hal::alarm_line;

/// A task that reads the clock more often than this between awaits is waiting for time to pass.
constexpr std::uint32_t free_clock_reads = 16;
/// The most that a table's slot can read is far below this.
constexpr std::uint32_t max_polls = 1U << 24;

/// Unwinds a kernel that would otherwise never return to the simulation.
struct EndlessPolling : std::exception {};

}  // namespace

NativeProcessor::NativeProcessor(core::Context& context, NetworkInterface& interface, NodeMemory& memory,
                                 const ProcessorConfig& config)
    : context_(context),
      interface_(interface),
      config_(config),
      frames_(add_frame_arena(memory, config.frame_bytes)),
      executive_(*this, memory.view(), memory.view()[frames_], config_.costs) {
  interface.connect(*this);
}

void NativeProcessor::start(std::function<void()> on_finish) {
  on_finish_ = std::move(on_finish);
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

std::uint32_t NativeProcessor::read(hal::Register source) {
  count_poll();
  return interface_.read(source);
}

// A task's code runs ahead of simulated time by the cycles that it has charged.
hal::Cycles NativeProcessor::now() {
  const hal::Cycles simulated = context_.now() / config_.cycle;
  rt::Task* const task = executive_.executing();
  if (task == nullptr) return simulated;
  count_poll();
  if (polls_ > free_clock_reads) task->charge(std::max(2 * config_.costs.register_access, 1U));
  return simulated + task->pending_cycles();
}

void NativeProcessor::count_poll() {
  if (executive_.executing() != nullptr && ++polls_ > max_polls) throw EndlessPolling();
}

void NativeProcessor::print(std::string_view text) {
  const hal::Cycles ahead = executive_.executing() != nullptr ? executive_.executing()->pending_cycles() : 0;
  console_.write(context_, interface_.node(), context_.now() + ahead * config_.cycle, text);
}

void NativeProcessor::set_alarm(hal::Cycles when) {
  ++alarm_generation_;
  if (when >= core::never / config_.cycle) return;
  context_.wheel.at<&NativeProcessor::on_alarm>(std::max(when * config_.cycle, context_.now()), *this,
                                                alarm_generation_);
}

void NativeProcessor::on_alarm(std::uint64_t generation) {
  if (generation != alarm_generation_) return;
  pending_lines_ |= alarm_bit;
  on_wake(wake_generation_);
}

void NativeProcessor::set_interrupt(bool level) {
  pending_lines_ = level ? pending_lines_ | nic_bit : pending_lines_ & ~nic_bit;
  // Wake through the timing wheel, so that kernel code never runs inside a call from the NIC.
  if (level && !stepping_) wake();
}

void NativeProcessor::enable_line(std::uint32_t line, bool enabled) {
  enabled_lines_ = enabled ? enabled_lines_ | 1U << line : enabled_lines_ & ~(1U << line);
}

void NativeProcessor::raise_interrupt(std::uint32_t line) {
  if (line < hal::first_user_line || line >= hal::line_count) return;
  const core::Context::Entry entry(context_);
  pending_lines_ |= 1U << line;
  if (!stepping_) wake();
}

void NativeProcessor::task_switched(const char* name) {
  if (name != nullptr) overhead_ += config_.costs.task_switch;
  for (core::Probe* probe : context_.probes) probe->task_switched(context_.now(), interface_.node(), name);
}

void NativeProcessor::deadline_missed(const char* name, hal::Cycles deadline) {
  context_.report(
      core::fault::missed_deadline,
      fmt::format("task {} on node {} missed its deadline of {} cycles", name, interface_.node(), deadline));
}

void NativeProcessor::wake() {
  context_.wheel.at<&NativeProcessor::on_wake>(context_.now(), *this, ++wake_generation_);
}

void NativeProcessor::on_wake(std::uint64_t generation) {
  if (generation != wake_generation_) return;
  ++wake_generation_;
  account_elapsed_time();
  stepping_ = true;
  context_.printer = this;
  run();
  context_.printer = nullptr;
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
    } else if (!take_interrupt()) {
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

bool NativeProcessor::take_interrupt() {
  std::uint32_t lines = pending_lines_ & enabled_lines_;
  if (lines == 0) return false;
  overhead_ += config_.costs.interrupt + (running_ != nullptr ? config_.costs.preemption : 0);
  if ((lines & (nic_bit | alarm_bit)) != 0) {
    lines &= nic_bit | alarm_bit;
    pending_lines_ &= ~alarm_bit;
    executive_.handle_interrupt();
  } else {
    const auto line = static_cast<std::uint32_t>(std::countr_zero(lines));
    lines = 1U << line;
    pending_lines_ &= ~lines;
    overhead_ += executive_.handle_user_interrupt(line);
  }
  if (!context_.probes.empty()) {
    trace_interrupts(lines);
    context_.wheel.early_at<&NativeProcessor::trace_interrupts>(
        context_.now() + config_.costs.interrupt * config_.cycle, *this, 0);
  }
  return true;
}

void NativeProcessor::trace_interrupts(std::uint64_t lines) {
  for (core::Probe* probe : context_.probes)
    probe->interrupts_changed(context_.now(), interface_.node(), static_cast<std::uint32_t>(lines));
}

void NativeProcessor::step(rt::Task& task) {
  polls_ = 0;
  try {
    executive_.step(task);
  } catch (const EndlessPolling&) {
    task.continue_at({});
    polls_ = 0;
    return context_.report(
        core::fault::firmware,
        fmt::format(
            "task {} on node {} read the clock or the NIC {} times without an await. In a native run "
            "nothing else happens until a task awaits, so put co_await rt::spend(task, cycles) in the loop",
            task.name(), interface_.node(), max_polls));
  }
  if (task.state() != rt::Task::State::finished || &task != &tasks_.front()) return;
  console_.flush(context_, interface_.node());
  if (on_finish_) on_finish_();
}

void NativeProcessor::out_of_frames(const char* name) {
  context_.report(core::fault::firmware,
                  fmt::format("task {} on node {} needs more than the {} bytes of its frame arena", name,
                              interface_.node(), config_.frame_bytes));
}

}  // namespace lightloom::node

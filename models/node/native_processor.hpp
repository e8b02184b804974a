#pragma once

#include <list>

#include "lightloom/kernels/rt/executive.hpp"
#include "lightloom/models/node/console.hpp"
#include "lightloom/models/node/network_interface.hpp"
#include "lightloom/models/node/node_memory.hpp"
#include "lightloom/models/node/processor.hpp"

namespace lightloom::node {

/// Runs kernels compiled for the host. Simulated time advances only by the cycles that a kernel charges, and
/// an interrupt can preempt those cycles at any point.
class NativeProcessor final : public Processor, hal::Port, InterruptLine, core::Printer {
 public:
  /// Adds the frame arena to `memory`, which must not grow afterwards.
  NativeProcessor(core::Context& context, NetworkInterface& interface, NodeMemory& memory,
                  const ProcessorConfig& config);

  /// The first task added is the kernel's main task. `body` takes the task and returns its rt::Routine.
  template <class Body>
  rt::Task& add_task(const char* name, rt::Priority priority, Body body, hal::Cycles deadline = hal::never) {
    rt::Task& task = tasks_.emplace_back(executive_, name, priority, deadline);
    executive_.start(task, body(task));
    return task;
  }

  void start(std::function<void()> on_finish) override;
  std::string waiting() const override;
  hal::Cycles worst_response() const override { return tasks_.front().worst_response(); }
  hal::Cycles busy_cycles() const override { return busy_cycles_; }
  ProcessorUse use() const override { return {executive_.arena().used_bytes(), {}, {}}; }
  void raise_interrupt(std::uint32_t line) override;

 private:
  std::uint32_t read(hal::Register source) override;
  void write(hal::Register target, std::uint32_t value) override { interface_.write(target, value); }
  hal::Cycles now() override;
  void set_alarm(hal::Cycles when) override;
  void mask_interrupts() override {}
  void unmask_interrupts() override {}
  void enable_line(std::uint32_t line, bool enabled) override;
  void trigger_line(std::uint32_t line) override { raise_interrupt(line); }
  void task_switched(const char* name) override;
  void deadline_missed(const char* name, hal::Cycles deadline) override;
  void out_of_frames(const char* name) override;
  void request_blocked() override { overhead_ += config_.costs.suspend; }
  void request_retried() override { overhead_ += config_.costs.retry; }

  void set_interrupt(bool level) override;
  void print(std::string_view text) override;

  void count_poll();
  bool take_interrupt();
  void trace_interrupts(std::uint64_t lines);
  void on_alarm(std::uint64_t generation);
  void wake();
  void on_wake(std::uint64_t generation);
  void account_elapsed_time();
  void run();
  void step(rt::Task& task);

  core::Context& context_;
  NetworkInterface& interface_;
  ProcessorConfig config_;
  hal::Array<std::byte> frames_;
  rt::Executive executive_;
  std::list<rt::Task> tasks_;
  std::function<void()> on_finish_;
  rt::Task* running_ = nullptr;
  hal::Cycles overhead_ = 0;  ///< Interrupt and task-switch cycles, which elapse before any task's own.
  hal::Cycles busy_cycles_ = 0;
  core::Time accounted_until_ = 0;
  std::uint64_t wake_generation_ = 0;
  std::uint64_t alarm_generation_ = 0;
  Console console_;
  std::uint32_t polls_ = 0;  ///< Reads of the clock or a register since the task's last await.
  // One bit per interrupt line.
  std::uint32_t pending_lines_ = 0;
  std::uint32_t enabled_lines_ = 1U << hal::nic_line | 1U << hal::alarm_line;
  bool stepping_ = false;
};

}  // namespace lightloom::node

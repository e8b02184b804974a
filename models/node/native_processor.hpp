#pragma once

#include <list>

#include "lightloom/kernels/rt/executive.hpp"
#include "lightloom/models/node/network_interface.hpp"
#include "lightloom/models/node/node_memory.hpp"
#include "lightloom/models/node/processor.hpp"

namespace lightloom::node {

/// Runs kernels compiled for the host. Simulated time advances only by the cycles that a kernel charges, and
/// an interrupt can preempt those cycles at any point.
class NativeProcessor final : public Processor, hal::Port, InterruptLine, rt::TraceHooks {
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

 private:
  std::uint32_t read(hal::Register source) override { return interface_.read(source); }
  void write(hal::Register target, std::uint32_t value) override { interface_.write(target, value); }
  hal::Cycles now() override { return context_.now() / config_.cycle; }
  void set_alarm(hal::Cycles when) override;
  void mask_interrupts() override {}
  void unmask_interrupts() override {}

  void set_interrupt(bool level) override;
  void switched_to(const rt::Task* task) override;
  void missed_deadline(const rt::Task& task) override;

  void on_alarm(std::uint64_t generation);
  void wake();
  void on_wake(std::uint64_t generation);
  void account_elapsed_time();
  void run();
  void step(rt::Task& task);
  void check_frames(const rt::Task& task);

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
  bool nic_irq_pending_ = false;
  bool alarm_irq_pending_ = false;
  bool stepping_ = false;
};

}  // namespace lightloom::node

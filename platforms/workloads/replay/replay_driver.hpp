#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/replay/replay_scheduler.hpp"

namespace lightloom::workloads {

[[noreturn]] void refuse_long_replay();

/// Runs a ReplayScheduler from the timing wheel. A subclass carries out each row as it begins. The
/// scheduler's time is the wheel's time multiplied by `coarsening()`.
class ReplayDriver : public scenario::DirectWorkload, protected node::MessageClient {
 protected:
  explicit ReplayDriver(ReplayScheduler rows) : scheduler_(std::move(rows)) {}

  virtual void begin(std::uint64_t number) = 0;
  /// While this is true, rows that are due are left unread.
  virtual bool backed_up() const { return false; }
  virtual bool is_over() const { return scheduler_.done(); }

  /// Makes this the client of every node.
  void attach(core::Context& shared, node::MessageService& service);
  void schedule_wake();
  void begin_due_rows();
  void end(std::uint64_t number, core::Time when);
  void end(std::uint64_t number) { end(number, now()); }
  /// Tells the probes that a row's message waits to be sent.
  void trace_queued(std::uint64_t number, std::uint32_t bytes, core::Time since) const;
  /// Counts the messages that still wait for the message service among those created.
  void count_messages(std::uint64_t created, scenario::Result& result) const;

  core::Time now() const;
  /// The first time of the wheel that is not before a time of the scheduler.
  core::Time wheel_time(core::Time time) const;

  ReplayScheduler& scheduler() { return scheduler_; }
  const ReplayScheduler& scheduler() const { return scheduler_; }
  core::Context& context() const { return *context_; }
  node::MessageService& messages() const { return *messages_; }

 private:
  void wake();

  ReplayScheduler scheduler_;
  core::Context* context_ = nullptr;
  node::MessageService* messages_ = nullptr;
  std::set<core::Time> wakes_;
};

}  // namespace lightloom::workloads

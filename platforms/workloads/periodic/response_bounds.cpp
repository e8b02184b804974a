#include "lightloom/platforms/workloads/periodic/response_bounds.hpp"

#include <algorithm>
#include <numeric>

#include "lightloom/kernels/sum/saturation_cost.hpp"
#include "lightloom/models/planning/arithmetic.hpp"

namespace lightloom::workloads {
namespace {

using hal::Cycles;

/// The executive's and the drivers' costs, with a margin for the error of the cost table.
struct Overheads {
  Overheads(const hal::CostTable& costs, const FabricSum& sum) {
    const auto with_margin = [](Cycles cycles) { return cycles + cycles / 4; };
    const Cycles loop = costs.loop;
    const Cycles task_switch = Cycles{2} * costs.task_switch + costs.suspend;
    const Cycles driver_call = costs.call + Cycles{8} * costs.register_access;
    const Cycles packing = sum::packing_cycles(costs, sum.word_bytes);
    const Cycles local_word = 3 * packing + loop / 2 + sum::saturation_cycles(costs) + Cycles{2} * costs.add +
                              Cycles{3 + sum.word_bytes} * costs.move;
    timer_interrupt = with_margin(Cycles{costs.interrupt} + costs.preemption + costs.retry / 2);
    message_interrupt = with_margin(Cycles{costs.interrupt} + costs.preemption) + Cycles{2} * costs.retry;
    masked = with_margin(driver_call + task_switch);
    locking = with_margin(Cycles{2} * costs.service + task_switch);
    job = with_margin(task_switch + costs.job + 2 * loop) + locking;
    local_sum = with_margin(Cycles{3} * costs.routine + 3 * loop + driver_call + sum.words * local_word);
    exchange = with_margin(costs.routine + 3 * loop + 2 * driver_call + task_switch);
    add_row = with_margin(sum.words * (costs.add + loop / 4 + 3 * packing));
    broadcast_step = with_margin(loop + driver_call + task_switch);
  }

  Cycles timer_interrupt;
  Cycles message_interrupt;  ///< It checks both the control loop and the bulk task.
  Cycles masked;             ///< The longest that a less urgent task keeps interrupts masked.
  Cycles locking;            ///< Taking and releasing the lock.
  Cycles job;                ///< Starting and ending a job, with its locking.
  Cycles local_sum;          ///< Reading the sensors, and starting and ending the sum.
  Cycles exchange;           ///< Sending or receiving a row on its way to the root.
  Cycles add_row;
  Cycles broadcast_step;  ///< Sending or receiving the totals.
};

class Analysis {
 public:
  Analysis(std::span<const control::PeriodicTask> tasks, const FabricSum& sum, const hal::CostTable& costs)
      : tasks_(tasks),
        overheads_(costs, sum),
        levels_(planning::ceil_log2(sum.nodes)),
        message_latency_(sum.message_latency),
        bounds_(tasks.size()) {}

  std::vector<std::optional<Cycles>> run() {
    std::vector<std::size_t> by_urgency(tasks_.size());
    std::iota(by_urgency.begin(), by_urgency.end(), 0);
    std::ranges::stable_sort(by_urgency, std::greater(),
                             [this](std::size_t task) { return tasks_[task].priority; });
    for (const std::size_t task : by_urgency) bounds_[task] = solve(task);
    return bounds_;
  }

 private:
  static constexpr std::size_t control_loop = 0;
  /// A window this long is taken as a sign that the iteration diverges.
  static constexpr Cycles max_periods = 100;
  /// While the bulk task cannot run, its one transfer can interrupt for a send, an arrival and a receive.
  static constexpr Cycles bulk_interrupts = 3;

  /// The processor time of one job on the busiest node, which for the sum is the root of its tree.
  Cycles execution(std::size_t task) const {
    const Cycles level = overheads_.exchange + overheads_.add_row + overheads_.broadcast_step +
                         2 * overheads_.message_interrupt;
    const Cycles sum = task == control_loop ? overheads_.local_sum + levels_ * level : 0;
    return tasks_[task].work + overheads_.job + sum;
  }

  /// The most that less urgent work can delay a task each time that it becomes ready.
  Cycles blocking(std::size_t task) const {
    Cycles section = 0;
    bool ceiling_reaches_task = false;
    for (const control::PeriodicTask& other : tasks_) {
      if (other.locked_work == 0) continue;
      if (other.priority < tasks_[task].priority)
        section = std::max(section, other.locked_work + overheads_.locking);
      ceiling_reaches_task = ceiling_reaches_task || other.priority >= tasks_[task].priority;
    }
    return std::max(ceiling_reaches_task ? section : 0, overheads_.masked) +
           bulk_interrupts * overheads_.message_interrupt;
  }

  /// The time that `other` can take from `task` within a window; nothing if that is unbounded.
  std::optional<Cycles> interference(std::size_t task, std::size_t other, Cycles window) const {
    const Cycles period = tasks_[other].period;
    const Cycles interrupts = planning::ceil_div(window, period) * overheads_.timer_interrupt;
    if (other == task) return interrupts;
    // A less urgent control loop cannot run, but its children's and its parent's messages still interrupt.
    if (tasks_[other].priority < tasks_[task].priority)
      return interrupts + (other == control_loop ? (levels_ + 1) * overheads_.message_interrupt : 0);
    // A task of equal priority may not have been analysed yet, and is then assumed to meet its deadline.
    const bool is_peer = tasks_[other].priority == tasks_[task].priority;
    const std::optional<Cycles> response =
        is_peer ? bounds_[other].value_or(tasks_[other].deadline) : bounds_[other];
    if (task != control_loop && other != control_loop)
      return interrupts + planning::ceil_div(window, period) * execution(other);
    if (!response) return std::nullopt;
    // The sum's path crosses nodes, on any of which `other` may run until its response time has passed.
    if (task == control_loop) return interrupts + planning::ceil_div(window + *response, period) * *response;
    // The control loop suspends itself, which acts as release jitter.
    const Cycles jitter = *response - std::min(*response, execution(other));
    return interrupts + planning::ceil_div(window + jitter, period) * execution(other);
  }

  std::optional<Cycles> solve(std::size_t task) const {
    Cycles own = execution(task) + blocking(task);
    // The sum's longest path crosses each level twice. A hop adds a message's latency, the work at its other
    // end, and new blocking when the receiver wakes.
    if (task == control_loop)
      own += levels_ *
             (2 * (message_latency_ + blocking(task)) + overheads_.exchange + overheads_.broadcast_step);
    for (Cycles window = own; window <= max_periods * tasks_[task].period;) {
      Cycles demand = own;
      for (std::size_t other = 0; other < tasks_.size(); ++other) {
        const std::optional<Cycles> taken = interference(task, other, window);
        if (!taken) return std::nullopt;
        demand += *taken;
      }
      if (demand == window) return window;
      window = demand;
    }
    return std::nullopt;
  }

  std::span<const control::PeriodicTask> tasks_;
  Overheads overheads_;
  Cycles levels_;  ///< Of the sum's tree.
  Cycles message_latency_;
  std::vector<std::optional<Cycles>> bounds_;
};

}  // namespace

std::vector<std::optional<Cycles>> response_bounds(std::span<const control::PeriodicTask> tasks,
                                                   const FabricSum& sum, const hal::CostTable& costs) {
  return Analysis(tasks, sum, costs).run();
}

}  // namespace lightloom::workloads

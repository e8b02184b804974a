#include "lightloom/kernels/comm/table_runner.hpp"

#include <algorithm>

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::comm {
namespace {

using hal::Register;
using Steps = std::span<const hal::Step>;

Steps first_slot_of(Steps steps) {
  std::size_t count = 1;
  while (count < steps.size() && steps[count].slot == steps.front().slot) ++count;
  return steps.first(count);
}

/// The cycles per cell of a step, excluding register accesses. A cell is two words.
hal::Cycles cell_cycles(hal::Action action, const hal::CostTable& costs) {
  if (hal::adds(action) || hal::is_local(action)) return costs.add;
  return action == hal::Action::take_store ? 2 * costs.move : 0;
}

hal::Cycles job_cycles(Steps job, const hal::CostTable& costs) {
  hal::Cycles accesses = 1;  // Requests the next slot's interrupt.
  hal::Cycles cycles = costs.job;
  for (const hal::Step& step : job) {
    cycles += costs.step + step.words * cell_cycles(step.action, costs);
    if (!hal::is_local(step.action))
      accesses += 2U * step.words + (step.action == hal::Action::send ? 2U : 1U);
  }
  return cycles + accesses * costs.register_access;
}

void enable(hal::Port& port, hal::Irq irq) {
  port.write(Register::irq_enable, port.read(Register::irq_enable) | hal::mask_of(irq));
}

auto end_job(rt::Task& task) {
  return rt::Until(task, nullptr, "its turn", [&task] {
    task.executive().end_job(task);
    return true;
  });
}

}  // namespace

rt::Routine run_table(rt::Task& task, Table table) {
  hal::Port& port = task.port();
  co_await rt::spend(task, task.costs().call + 7 * task.costs().register_access);
  port.write(Register::word_bytes, table.word_bytes);

  if ((port.read(Register::features) & hal::feature::offload) != 0) {
    enable(port, hal::Irq::table_done);
    port.write(Register::table_address, table.steps.offset);
    port.write(Register::table_steps, table.steps.count);
    port.write(Register::cells_address, table.cells.offset);
    port.write(Register::slot_control, hal::slot_control::run_table);
    co_await task.executive().event(hal::Irq::table_done).next(task, "the end of the offloaded table");
    co_return;
  }

  Steps steps = task.memory()[table.steps];
  const std::span<fixed::Wide> cells = task.memory()[table.cells];
  const hal::Cycles own_deadline = task.deadline();
  task.set_deadline(port.read(Register::slot_window));
  enable(port, hal::Irq::slot);
  if (!steps.empty()) port.write(Register::slot, steps.front().slot);
  port.write(Register::slot_control, hal::slot_control::ready);

  while (!steps.empty()) {
    co_await task.executive().event(hal::Irq::slot).next(task, "its next slot");
    const Steps job = first_slot_of(steps);
    if constexpr (hal::charges_cycles) co_await rt::spend(task, job_cycles(job, task.costs()));
    for (const hal::Step& step : job) {
      hal::perform(port, step, cells.subspan(step.cell, step.words),
                   hal::is_local(step.action) ? &cells[step.operand] : nullptr);
    }
    steps = steps.subspan(job.size());
    if (!steps.empty()) port.write(Register::slot, steps.front().slot);
  }
  co_await end_job(task);
  task.set_deadline(own_deadline);
}

hal::Cycles worst_response(Steps steps, const hal::CostTable& costs) {
  hal::Cycles worst = 0;
  while (!steps.empty()) {
    const Steps job = first_slot_of(steps);
    worst = std::max(worst, costs.interrupt + costs.task_switch + job_cycles(job, costs));
    steps = steps.subspan(job.size());
  }
  return worst;
}

}  // namespace lightloom::comm

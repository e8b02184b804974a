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

/// A predecoded step's `reserved` byte is one of these, plus `slot_continues` if the next step is in the same
/// slot.
enum Opcode : std::uint8_t {
  not_decoded,
  take_store_word,
  take_add_word,
  send_word,
  listen_on_channel,
  other_step
};
constexpr std::uint8_t slot_continues = 0x80;

Opcode opcode_of(const hal::Step& step) {
  if (step.action == hal::Action::listen) return listen_on_channel;
  if (step.words != 1 || hal::is_local(step.action)) return other_step;
  if (step.action == hal::Action::send) return send_word;
  return step.action == hal::Action::take_add ? take_add_word : take_store_word;
}

/// The cycles per cell of a step, excluding register accesses.
hal::Cycles cell_cycles(hal::Action action, const hal::CostTable& costs) {
  if (hal::is_local(action)) return costs.add + costs.loop / 4;
  if (action == hal::Action::send) return costs.loop / 16;
  return hal::adds(action) ? costs.add + costs.loop / 8 : costs.move;
}

hal::Cycles job_cycles(Steps job, const hal::CostTable& costs) {
  hal::Cycles accesses = 1;  // Requests the next slot's interrupt.
  hal::Cycles cycles = costs.job;
  for (const hal::Step& step : job) {
    cycles += costs.step + step.words * cell_cycles(step.action, costs);
    if (opcode_of(step) == other_step) cycles += costs.loop / 2;
    if (!hal::is_local(step.action))
      accesses += 2U * step.words + (step.action == hal::Action::send ? 2U : 1U);
  }
  return cycles + accesses * costs.register_access;
}

/// With the action fixed, the compiler reduces hal::perform to its loads and stores.
template <hal::Action Known>
[[gnu::always_inline]] inline void perform_as(rt::Port& port, const hal::Step& step, fixed::Wide* cells,
                                              std::size_t words) {
  hal::perform(port, {.operand = step.operand, .tag = step.tag, .channel = step.channel, .action = Known},
               {cells + step.cell, words}, hal::is_local(Known) ? cells + step.operand : nullptr);
}

[[gnu::noinline]] void perform_other(rt::Port& port, const hal::Step& step, fixed::Wide* cells) {
  using enum hal::Action;
  switch (step.action) {
    case take_store:
      return perform_as<take_store>(port, step, cells, step.words);
    case take_add:
      return perform_as<take_add>(port, step, cells, step.words);
    case copy:
      return perform_as<copy>(port, step, cells, step.words);
    case add:
      return perform_as<add>(port, step, cells, step.words);
    default:
      return perform_as<send>(port, step, cells, step.words);
  }
}

/// Runs the steps of one slot, and returns the step after them.
[[gnu::always_inline]] inline const hal::Step* run_slot(rt::Port& port, const hal::Step* step,
                                                        fixed::Wide* cells) {
  for (std::uint8_t decoded = slot_continues; (decoded & slot_continues) != 0; ++step) {
    decoded = step->reserved;
    switch (decoded & ~slot_continues) {
      case take_store_word:
        perform_as<hal::Action::take_store>(port, *step, cells, 1);
        break;
      case take_add_word:
        perform_as<hal::Action::take_add>(port, *step, cells, 1);
        break;
      case send_word:
        perform_as<hal::Action::send>(port, *step, cells, 1);
        break;
      case listen_on_channel:
        port.write(Register::listen, step->channel);
        break;
      default:
        perform_other(port, *step, cells);
    }
  }
  return step;
}

}  // namespace

void predecode(std::span<hal::Step> steps) {
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const bool continues = index + 1 < steps.size() && steps[index + 1].slot == steps[index].slot;
    steps[index].reserved = opcode_of(steps[index]) | (continues ? slot_continues : 0);
  }
}

rt::Routine run_table(rt::Task& task, Table table) {
  rt::Port& port = task.port();
  co_await rt::spend(task, task.costs().call + 7 * task.costs().register_access);
  port.write(Register::word_bytes, table.word_bytes);

  if ((port.read(Register::features) & hal::feature::offload) != 0) {
    task.executive().enable(hal::Irq::table_done);
    port.write(Register::table_address, table.steps.offset);
    port.write(Register::table_steps, table.steps.count);
    port.write(Register::cells_address, table.cells.offset);
    port.write(Register::slot_control, hal::slot_control::run_table);
    co_await task.executive().event(hal::Irq::table_done).next(task, "the end of the offloaded table");
    co_return;
  }

  const std::span<hal::Step> steps = task.memory()[table.steps];
  const bool decodes_here = !steps.empty() && steps.front().reserved == not_decoded;
  if (decodes_here) {
    predecode(steps);
    if constexpr (hal::charges_cycles) co_await rt::spend(task, steps.size() * (task.costs().loop / 2));
  }
  fixed::Wide* const cells = task.memory()[table.cells].data();
  const hal::Cycles own_deadline = task.deadline();
  task.set_deadline(port.read(Register::slot_window));
  task.executive().enable(hal::Irq::slot);
  rt::Event& slot_began = task.executive().event(hal::Irq::slot);
  const hal::Step* const end = steps.data() + steps.size();
  if (!steps.empty()) port.write(Register::slot, steps.front().slot);
  // The last node to be ready starts slot 0 at once. The next await unmasks, so that interrupt finds the task
  // waiting, as the others do.
  port.mask_interrupts();
  port.write(Register::slot_control, hal::slot_control::ready);

  for (const hal::Step* step = steps.data(); step != end;) {
    co_await slot_began.next(task, "its next slot");
    if constexpr (hal::charges_cycles)
      co_await rt::spend(task, job_cycles(first_slot_of({step, end}), task.costs()));
    step = run_slot(port, step, cells);
    if (step != end) port.write(Register::slot, step->slot);
  }
  if (!steps.empty()) task.charge(task.costs().suspend);
  co_await rt::atomically(task, [&task] { task.executive().end_job(task); });
  task.set_deadline(own_deadline);
  // The caller may change a table of its own before running it again.
  if (decodes_here) steps.front().reserved = not_decoded;
}

hal::Cycles worst_response(Steps steps, const hal::CostTable& costs) {
  hal::Cycles worst = 0;
  while (!steps.empty()) {
    const Steps job = first_slot_of(steps);
    worst = std::max(worst, costs.interrupt + costs.task_switch + job_cycles(job, costs) + costs.suspend);
    steps = steps.subspan(job.size());
  }
  return worst;
}

}  // namespace lightloom::comm

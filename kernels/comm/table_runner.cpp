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

/// A predecoded step's `reserved` byte is one of these, plus `slot_continues` if the next step is in the same
/// slot. The value 0 is right for any step.
enum Opcode : std::uint8_t { any_step, take_store_word, take_add_word, send_word, listen_on_channel };
constexpr std::uint8_t slot_continues = 0x80;

Opcode opcode_of(const hal::Step& step) {
  if (step.action == hal::Action::listen) return listen_on_channel;
  if (step.words != 1 || hal::is_local(step.action)) return any_step;
  if (step.action == hal::Action::send) return send_word;
  return step.action == hal::Action::take_add ? take_add_word : take_store_word;
}

/// With the action and the word count fixed, the compiler reduces hal::perform to its loads and stores.
template <hal::Action Known>
[[gnu::always_inline]] inline void perform_word(rt::Port& port, const hal::Step& step, fixed::Wide* cells) {
  hal::perform(port, {.operand = step.operand, .tag = step.tag, .channel = step.channel, .action = Known},
               {cells + step.cell, 1}, nullptr);
}

/// Runs the steps of one slot, requests the next slot's interrupt, and returns that slot's first step.
[[gnu::always_inline]] inline const hal::Step* run_slot(rt::Port& port, const hal::Step* step,
                                                      const hal::Step* end, fixed::Wide* cells) {
  for (;;) {
    const hal::Step& current = *step++;
    const std::uint8_t decoded = current.reserved;
    switch (decoded & ~slot_continues) {
      case take_store_word:
        perform_word<hal::Action::take_store>(port, current, cells);
        break;
      case take_add_word:
        perform_word<hal::Action::take_add>(port, current, cells);
        break;
      case send_word:
        perform_word<hal::Action::send>(port, current, cells);
        break;
      case listen_on_channel:
        port.write(Register::listen, current.channel);
        break;
      default:
        hal::perform(port, current, {cells + current.cell, current.words},
                     hal::is_local(current.action) ? cells + current.operand : nullptr);
    }
    if ((decoded & slot_continues) != 0) continue;
    if (step == end) return end;
    if (step->slot == current.slot) continue;
    port.write(Register::slot, step->slot);
    return step;
  }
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

  const Steps steps = task.memory()[table.steps];
  fixed::Wide* const cells = task.memory()[table.cells].data();
  const hal::Cycles own_deadline = task.deadline();
  task.set_deadline(port.read(Register::slot_window));
  task.executive().enable(hal::Irq::slot);
  if (!steps.empty()) port.write(Register::slot, steps.front().slot);
  port.write(Register::slot_control, hal::slot_control::ready);

  rt::Event& slot_began = task.executive().event(hal::Irq::slot);
  const hal::Step* const end = steps.data() + steps.size();
  for (const hal::Step* step = steps.data(); step != end; step = run_slot(port, step, end, cells)) {
    co_await slot_began.next(task, "its next slot");
    if constexpr (hal::charges_cycles) co_await rt::spend(task, job_cycles(first_slot_of({step, end}), task.costs()));
  }
  co_await rt::atomically(task, [&task] { task.executive().end_job(task); });
  task.set_deadline(own_deadline);
}

hal::Cycles worst_response(Steps steps, const hal::CostTable& costs) {
  hal::Cycles worst = 0;
  while (!steps.empty()) {
    const Steps job = first_slot_of(steps);
    worst = std::max(worst, costs.interrupt + costs.task_switch + costs.service + job_cycles(job, costs));
    steps = steps.subspan(job.size());
  }
  return worst;
}

}  // namespace lightloom::comm

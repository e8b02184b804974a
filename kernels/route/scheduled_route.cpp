#include "lightloom/kernels/route/scheduled_route.hpp"

namespace lightloom::route {

rt::Routine scheduled_route(rt::Task& task) {
  const auto& job = task.memory().job<ScheduledRouteJob>();
  const std::span<fixed::Wide> cells = task.memory()[job.table.cells];
  for (std::uint32_t cell = 0; cell < job.own.cells; ++cell)
    cells[job.own.to + cell] = cells[job.own.from + cell];
  task.charge(hal::Cycles{job.own.cells} * 2 * task.costs().move);
  co_await comm::run_table(task, job.table);
}

}  // namespace lightloom::route

#include "lightloom/kernels/hal/costs.hpp"

namespace lightloom::hal {

constinit const CostTable cortex_m3_costs{.interrupt = 80,
                                          .task_switch = 60,
                                          .call = 110,
                                          .register_access = 4,
                                          .add = 10,
                                          .multiply = 12,
                                          .compare = 13,
                                          .move = 9,
                                          .step = 20,
                                          .job = 40,
                                          .routine = 380,
                                          .loop = 80,
                                          .reset = 410,
                                          .service = 100,
                                          .suspend = 100,
                                          .retry = 240,
                                          .preemption = 130,
                                          .timeout = 400,
                                          .multiply_accumulate = 9,
                                          .wide_multiply_accumulate = 13,
                                          .rounded_product = 14,
                                          .wide_rounded_product = 22,
                                          .divide = 8};

constinit const CostTable first_executive_costs{.interrupt = 730,
                                                .task_switch = 220,
                                                .register_access = 25,
                                                .add = 70,
                                                .move = 54,
                                                .step = 110,
                                                .job = 460};

constinit const CostTable pc_costs{.interrupt = 1,
                                   .task_switch = 1,
                                   .call = 1,
                                   .register_access = 1,
                                   .add = 1,
                                   .multiply = 1,
                                   .compare = 1,
                                   .move = 1,
                                   .step = 1,
                                   .multiply_accumulate = 2,
                                   .wide_multiply_accumulate = 2,
                                   .rounded_product = 2,
                                   .wide_rounded_product = 2,
                                   .divide = 1};

CostTable scaled(const CostTable& costs, FetchTiming fetch) {
  CostTable result = costs;
  // The arguments are the thousandths that one more cycle of each kind adds, as measured on the built-in
  // kernels.
  const auto scale = [&](std::uint32_t per_refill_cycle, std::uint32_t per_wait_state, auto... entries) {
    const std::uint32_t factor = 1000 + per_refill_cycle * fetch.refill_cycles +
                                 per_wait_state * fetch.flash_wait_states -
                                 per_refill_cycle * FetchTiming().refill_cycles;
    ((result.*entries = (costs.*entries * factor + 500) / 1000), ...);
  };
  using Table = CostTable;
  // The executive and the drivers branch more often than loops over data do.
  scale(100, 175, &Table::interrupt, &Table::task_switch, &Table::call, &Table::register_access, &Table::step,
        &Table::job, &Table::routine, &Table::reset, &Table::service, &Table::suspend, &Table::retry,
        &Table::preemption, &Table::timeout);
  scale(90, 120, &Table::loop, &Table::move, &Table::add, &Table::multiply_accumulate,
        &Table::wide_multiply_accumulate);
  scale(60, 85, &Table::multiply, &Table::compare, &Table::rounded_product, &Table::wide_rounded_product);
  return result;
}

}  // namespace lightloom::hal

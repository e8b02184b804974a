#include "lightloom/kernels/hal/costs.hpp"

namespace lightloom::hal {

constinit const CostTable cortex_m3_costs{.interrupt = 330,
                                          .task_switch = 100,
                                          .call = 160,
                                          .register_access = 11,
                                          .add = 21,
                                          .multiply = 8,
                                          .compare = 8,
                                          .move = 6,
                                          .step = 49,
                                          .job = 210,
                                          .routine = 350,
                                          .loop = 110,
                                          .reset = 60};

constinit const CostTable pc_costs{.interrupt = 1,
                                   .task_switch = 1,
                                   .call = 1,
                                   .register_access = 1,
                                   .add = 1,
                                   .multiply = 1,
                                   .compare = 1,
                                   .move = 1,
                                   .step = 1};

}  // namespace lightloom::hal

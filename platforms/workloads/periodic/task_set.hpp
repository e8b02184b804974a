#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::workloads {

inline constexpr scenario::Key tasks_key = scenario::Key::number(
    "workload.tasks.*", "", 0, 1e6,
    "A task's NAME.period_us, .work_us, .lock_us (the part of the work that holds the shared lock), "
    ".deadline_us or .priority. The task `control` sums the sensor words. Naming another task replaces the "
    "default second task, `monitor`");

struct TaskSpecification {
  std::string name;
  double period_us = 0;
  double work_us = 0;
  double lock_us = 0;
  double deadline_us = 0;
  std::uint32_t priority = 0;  ///< From 1. A larger value is more urgent.
};

/// Returns the control loop, and then the other tasks. Unless every task is given a priority, a shorter
/// deadline has a higher one.
std::vector<TaskSpecification> read_task_set(scenario::Scenario& scenario);

}  // namespace lightloom::workloads

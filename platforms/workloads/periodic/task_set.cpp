#include "lightloom/platforms/workloads/periodic/task_set.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "lightloom/kernels/control/periodic.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {
namespace {

constexpr std::string_view task_key_prefix = "workload.tasks.";
constexpr std::array<std::string_view, 5> task_fields{"period_us", "work_us", "lock_us", "deadline_us",
                                                      "priority"};
constexpr double max_task_priority = 100;

/// The tasks of the default set, whose figures are assumed.
TaskSpecification default_task(const std::string& name) {
  if (name == "control") return {name, 1000, 100, 2};
  return name == "monitor" ? TaskSpecification{name, 2500, 800, 2} : TaskSpecification{name};
}

std::vector<std::string> given_task_names(const scenario::Scenario& scenario) {
  std::vector<std::string> names{"control"};
  for (const std::string& setting : scenario.given_under(tasks_key)) {
    const scenario::Key key = scenario::Key::number(setting, "", 0, 0, "");
    const std::vector<std::string> parts = scenario::split(setting.substr(task_key_prefix.size()), ".");
    if (parts.size() != 2 || std::ranges::count(task_fields, parts[1]) == 0)
      scenario.reject(key,
                      "the key must end in NAME.period_us, .work_us, .lock_us, .deadline_us or .priority");
    if (parts[0].size() >= control::PeriodicTask().name.size() || parts[0] == "bulk")
      scenario.reject(key, "a task's name has at most 23 bytes, and `bulk` is the background task's");
    if (std::ranges::count(names, parts[0]) == 0) names.push_back(parts[0]);
    if (names.size() > control::PeriodicJob::max_tasks)
      scenario.reject(key, fmt::format("there can be at most {} tasks", control::PeriodicJob::max_tasks));
  }
  if (names.size() == 1) names.emplace_back("monitor");
  return names;
}

TaskSpecification read_task(scenario::Scenario& scenario, const std::string& name) {
  const auto key_name = [&name](std::string_view field) {
    return fmt::format("{}{}.{}", task_key_prefix, name, field);
  };
  const auto read = [&](std::string_view field, double default_value, double min, double max) {
    const std::string full_name = key_name(field);
    const std::string default_text =
        default_value >= min ? fmt::format("{}", std::min(default_value, max)) : "";
    return scenario.number(scenario::Key::number(full_name, default_text, min, max, ""));
  };
  TaskSpecification task = default_task(name);
  task.period_us = read("period_us", task.period_us, 0.001, tasks_key.max);
  task.work_us = read("work_us", task.work_us, 0, tasks_key.max);
  task.lock_us = read("lock_us", task.lock_us, 0, task.work_us);
  task.deadline_us = read("deadline_us", task.period_us, 0.001, task.period_us);
  const std::string priority_name = key_name("priority");
  const scenario::Key priority = scenario::Key::integer(priority_name, "", 1, max_task_priority, "");
  if (scenario.given(priority)) task.priority = scenario.count(priority);
  return task;
}

}  // namespace

std::vector<TaskSpecification> read_task_set(scenario::Scenario& scenario) {
  std::vector<TaskSpecification> tasks;
  for (const std::string& name : given_task_names(scenario)) tasks.push_back(read_task(scenario, name));

  const auto unranked = std::ranges::find(tasks, 0U, &TaskSpecification::priority);
  if (unranked == tasks.end()) return tasks;
  if (std::ranges::any_of(tasks, &TaskSpecification::priority))
    scenario::refuse("{}{}.priority is missing: give every task a priority, or none", task_key_prefix,
                     unranked->name);
  std::vector<std::size_t> by_deadline(tasks.size());
  std::iota(by_deadline.begin(), by_deadline.end(), 0);
  std::ranges::stable_sort(by_deadline, {}, [&tasks](std::size_t index) { return tasks[index].deadline_us; });
  auto priority = static_cast<std::uint32_t>(tasks.size());
  for (const std::size_t index : by_deadline) tasks[index].priority = priority--;
  return tasks;
}

}  // namespace lightloom::workloads

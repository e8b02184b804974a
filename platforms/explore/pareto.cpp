#include "lightloom/platforms/explore/pareto.hpp"

#include <algorithm>
#include <functional>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

struct ParetoCandidate {
  std::vector<double> costs;  ///< Lower is better for every cost.
  std::size_t row = 0;

  bool dominates(const ParetoCandidate& other) const {
    return std::ranges::equal(costs, other.costs, std::less_equal()) && costs != other.costs;
  }
};

std::vector<ParetoCandidate> pareto_candidates(const SweepTable& table, std::span<const ParetoGoal> goals) {
  // A saturated run's latency is too low, because it omits the messages that never arrived.
  const bool has_latency_goal = std::ranges::any_of(
      goals, [](const ParetoGoal& goal) { return goal.field.starts_with("latency_ns."); });
  const std::optional<std::size_t> closes = table.find("budget.closes");
  std::vector<ParetoCandidate> candidates;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const bool* flag = closes ? std::get_if<bool>(&table.rows[row][*closes].content()) : nullptr;
    const bool passed = has_latency_goal ? table.status(row) == "ok" : is_passing_status(table.status(row));
    if (passed && (flag == nullptr || *flag)) candidates.push_back({.row = row});
  }
  for (const ParetoGoal& goal : goals) {
    if (candidates.empty()) break;
    const std::size_t column = table.require(goal.field, "--pareto");
    std::erase_if(candidates,
                  [&](const ParetoCandidate& each) { return !number_in(table.rows[each.row][column]); });
    if (candidates.empty())
      scenario::refuse("--pareto {}: it is not a number at any feasible point", goal.field);
    for (ParetoCandidate& each : candidates)
      each.costs.push_back(*number_in(table.rows[each.row][column]) * (goal.maximises ? -1 : 1));
  }
  return candidates;
}

}  // namespace

ParetoGoal::ParetoGoal(std::string_view text) : field(scenario::lower_case(scenario::trimmed(text))) {
  maximises = field.starts_with("max:");
  if (maximises || field.starts_with("min:")) field.erase(0, 4);
  if (field.empty() || field.find(':') != std::string::npos)
    scenario::refuse("--pareto {}: write a goal as min:time_ns or max:budget.margin_db", text);
}

void mark_front(SweepTable& table, std::span<const ParetoGoal> goals) {
  std::vector<ParetoCandidate> candidates = pareto_candidates(table, goals);
  // In this order, a dominated point is always dominated by an earlier point that is on the front.
  std::ranges::sort(candidates, {}, &ParetoCandidate::costs);
  std::vector<ParetoCandidate> front;
  for (ParetoCandidate& each : candidates) {
    if (std::none_of(front.rbegin(), front.rend(),
                     [&each](const ParetoCandidate& other) { return other.dominates(each); }))
      front.push_back(std::move(each));
  }

  const auto place = static_cast<std::ptrdiff_t>(table.varied + 2);
  table.columns.emplace(table.columns.begin() + place, "pareto");
  for (scenario::Value::List& row : table.rows) {
    row.reserve(row.size() + 1);  // Without this, the insertion would double each row's capacity.
    row.emplace(row.begin() + place, false);
  }
  for (const ParetoCandidate& each : front) table.rows[each.row][place] = true;
}

}  // namespace lightloom::explore

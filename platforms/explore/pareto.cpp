#include "lightloom/platforms/explore/pareto.hpp"

#include <algorithm>
#include <functional>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

struct Contender {
  std::vector<double> costs;  ///< Less is better in each.
  std::size_t row = 0;

  bool beats(const Contender& other) const {
    return std::ranges::equal(costs, other.costs, std::less_equal()) && costs != other.costs;
  }
};

std::vector<Contender> contenders_in(const SweepTable& table, std::span<const ParetoGoal> goals) {
  // A saturated run's latency leaves out the messages that never arrived, which flatters it.
  const bool judges_latency = std::ranges::any_of(
      goals, [](const ParetoGoal& goal) { return goal.field.starts_with("latency_ns."); });
  const std::optional<std::size_t> closes = table.find("budget.closes");
  std::vector<Contender> contenders;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const bool* flag = closes ? std::get_if<bool>(&table.rows[row][*closes].content()) : nullptr;
    const bool passed = judges_latency ? table.status(row) == "ok" : is_passing_status(table.status(row));
    if (passed && (flag == nullptr || *flag)) contenders.push_back({.row = row});
  }
  for (const ParetoGoal& goal : goals) {
    if (contenders.empty()) break;
    const std::size_t column = table.require(goal.field, "--pareto");
    std::erase_if(contenders,
                  [&](const Contender& each) { return !number_in(table.rows[each.row][column]); });
    if (contenders.empty())
      scenario::refuse("--pareto {}: it is not a number at any sound point", goal.field);
    for (Contender& each : contenders)
      each.costs.push_back(*number_in(table.rows[each.row][column]) * (goal.maximises ? -1 : 1));
  }
  return contenders;
}

}  // namespace

ParetoGoal::ParetoGoal(std::string_view text) : field(scenario::lower_case(scenario::trimmed(text))) {
  maximises = field.starts_with("max:");
  if (maximises || field.starts_with("min:")) field.erase(0, 4);
  if (field.empty() || field.find(':') != std::string::npos)
    scenario::refuse("--pareto {}: write a goal as min:time_ns or max:budget.margin_db", text);
}

void mark_front(SweepTable& table, std::span<const ParetoGoal> goals) {
  std::vector<Contender> contenders = contenders_in(table, goals);
  // In this order a point can be beaten only by one before it, and then also by one on the front.
  std::ranges::sort(contenders, {}, &Contender::costs);
  std::vector<Contender> front;
  for (Contender& each : contenders) {
    if (std::none_of(front.rbegin(), front.rend(),
                     [&each](const Contender& other) { return other.beats(each); }))
      front.push_back(std::move(each));
  }

  const auto place = static_cast<std::ptrdiff_t>(table.varied + 2);
  table.columns.emplace(table.columns.begin() + place, "pareto");
  for (scenario::Value::List& row : table.rows) {
    row.reserve(row.size() + 1);  // Or each would double.
    row.emplace(row.begin() + place, false);
  }
  for (const Contender& each : front) table.rows[each.row][place] = true;
}

}  // namespace lightloom::explore

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <boost/math/distributions/students_t.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/explore/sweep_table.hpp"

namespace lightloom::explore {
namespace {

using SeedRows = std::span<const scenario::Value::List>;

struct Estimate {
  scenario::Value mean;
  scenario::Value half_width;
};

/// The estimate is empty unless every seed gave a number, because a subset of the seeds would be a biased
/// sample.
Estimate estimate_of(SeedRows rows, std::size_t column, double t_quantile) {
  std::vector<double> samples;
  for (const scenario::Value::List& row : rows) {
    const std::optional<double> sample = number_in(row[column]);
    if (!sample) return {};
    samples.push_back(*sample);
  }
  if (std::ranges::count(samples, samples.front()) == std::ssize(samples)) return {rows.front()[column], 0};
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return {mean, t_quantile * std::sqrt(squares / (count - 1) / count)};
}

/// A flag is true if it is true for every seed. Text is kept only if all seeds agree.
scenario::Value consensus_of(SeedRows rows, std::size_t column) {
  const scenario::Value& first = rows.front()[column];
  if (std::holds_alternative<bool>(first.content()))
    return std::ranges::all_of(rows, [column](const auto& row) { return row[column].flag(); });
  const bool agree =
      std::ranges::all_of(rows, [&](const auto& row) { return row[column].text() == first.text(); });
  return agree ? first : scenario::Value();
}

scenario::Value longest_text_of(SeedRows rows, std::size_t column) {
  const auto length = [column](const auto& row) { return row[column].text().size(); };
  return (*std::ranges::max_element(rows, {}, length))[column];
}

/// The point takes the status of its first failed run, or else of its first saturated or degraded run.
void add_point_status(const SweepTable& runs, std::size_t first, std::size_t seeds,
                      scenario::Value::List& row) {
  const auto severity = [&runs](std::size_t run) {
    return runs.status(run) == "ok" ? 0 : is_passing_status(runs.status(run)) ? 1 : 2;
  };
  std::size_t worst = first;
  for (std::size_t run = first; run < first + seeds; ++run) {
    if (severity(run) > severity(worst)) worst = run;
  }
  std::size_t matching = 0;
  for (std::size_t run = first; run < first + seeds; ++run)
    matching += runs.status(run) == runs.status(worst) ? 1 : 0;
  std::string reason = runs.reason(worst);
  if (severity(worst) > 0 && matching < seeds)
    reason = fmt::format("with {} of {} seeds{}{}", matching, seeds, reason.empty() ? "" : ": ", reason);
  row.insert(row.end(), {runs.status(worst), reason});
}

}  // namespace

SweepTable average_seeds(const SweepTable& runs, std::size_t seeds) {
  const std::size_t first_result = runs.varied + 2;
  SweepTable points{
      .columns = {runs.columns.begin(), runs.columns.begin() + static_cast<std::ptrdiff_t>(first_result)},
      .varied = runs.varied - 1};
  std::erase(points.columns, "seed");
  std::vector<bool> is_numeric(runs.columns.size());
  for (std::size_t column = first_result; column < runs.columns.size(); ++column) {
    const std::string& name = runs.columns[column];
    is_numeric[column] = name != "schema" && std::ranges::any_of(runs.rows, [column](const auto& row) {
                           return number_in(row[column]).has_value();
                         });
    points.columns.push_back(name);
    if (is_numeric[column]) points.columns.push_back(name + std::string(interval_suffix));
  }

  // Boost's long double version aborts at start-up under Valgrind, which does not emulate that precision.
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double t_quantile =
      quantile(boost::math::students_t_distribution<double, InDouble>(static_cast<double>(seeds - 1)), 0.975);
  for (std::size_t first = 0; first < runs.rows.size(); first += seeds) {
    const SeedRows rows = SeedRows(runs.rows).subspan(first, seeds);
    scenario::Value::List& row = points.rows.emplace_back();
    std::copy_n(rows.front().begin(), points.varied, std::back_inserter(row));
    add_point_status(runs, first, seeds, row);
    for (std::size_t column = first_result; column < runs.columns.size(); ++column) {
      if (is_numeric[column]) {
        const Estimate estimate = estimate_of(rows, column, t_quantile);
        row.insert(row.end(), {estimate.mean, estimate.half_width});
      } else if (runs.columns[column] == "warnings") {
        row.push_back(longest_text_of(rows, column));
      } else {
        row.push_back(consensus_of(rows, column));
      }
    }
  }
  return points;
}

}  // namespace lightloom::explore

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/explore/sweep.hpp"

namespace lightloom::explore {

inline constexpr std::string_view interval_suffix = ".ci95";

/// A sweep's results. The columns are the varied keys, `status`, `reason`, and then the results by dotted
/// name.
struct SweepTable {
  std::vector<std::string> columns;
  std::vector<scenario::Value::List> rows;
  std::size_t varied = 0;

  std::optional<std::size_t> find(std::string_view column) const;
  /// Looks up a column that the user named with `option`. Refuses an unknown name, and suggests the nearest.
  std::size_t require(std::string_view column, std::string_view option) const;
  std::string status(std::size_t row) const;
  std::string reason(std::size_t row) const;
};

std::optional<double> number_in(const scenario::Value& cell);

/// Makes one row per run. With several seeds, `seed` is the last of the varied keys.
SweepTable tabulate_runs(const Sweep& sweep,
                         const std::function<scenario::Value(std::size_t run)>& record_of);

/// Makes one row per point, from each `seeds` consecutive rows of `runs`. A number becomes its mean, with the
/// half-width of its 95% confidence interval in the next column.
SweepTable average_seeds(const SweepTable& runs, std::size_t seeds);

}  // namespace lightloom::explore

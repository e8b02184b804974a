#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/data_table.hpp"
#include "lightloom/platforms/scenario/released/result.hpp"
#include "lightloom/platforms/scenario/result_figures.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::scenario {

/// The status of a run that reached its limit on the wall clock.
inline constexpr std::string_view timed_out_status = "timed-out";

/// The result of a run or a budget. Every output format is a view of it. An empty optional does not apply.
struct Result : ReleasedResult {
  /// A line of the text summary on something particular to one fabric or workload.
  struct Remark {
    std::string topic;
    std::string text;
  };
  enum class Kind : std::uint8_t { none, run, budget };

  Kind kind = Kind::none;
  Value scenario;  ///< Every key that was read, as resolved.
  std::string status = "ok";
  std::vector<std::string> failures;
  std::vector<std::string> warnings;
  std::vector<Remark> remarks;
  std::string fabric;
  std::uint32_t nodes = 0;
  double line_rate_gbps = 0;
  std::optional<PathBudget> budget;  ///< The worst path of an optical fabric.
  LaserFigures lasers;
  std::optional<RingFigures> rings;
  std::optional<YieldFigures> yield;

  // Set only by a budget.
  BudgetAnalysis analysis;

  // Set only by a run.
  std::string algorithm;
  bool verified = false;
  double time_ns = 0;
  std::optional<std::uint64_t> slots;
  std::optional<SlotFigures> slot_ns;
  std::optional<ScheduleFigures> schedule;
  MessageFigures messages;
  std::uint64_t hops = 0;
  LatencyFigures latency_ns;
  HardwareFigures hardware;
  std::optional<ErrorFigures> errors;
  EnergyFigures energy;
  Utilisation utilisation;
  std::optional<LoadFigures> load;
  std::optional<BacklogFigures> backlog;
  std::optional<ProcessorFigures> processors;
  std::vector<TaskFigures> tasks;
  std::optional<FaultFigures> faults;
  Bottleneck bottleneck;
  std::optional<DataTable> output;

  /// A fabric's or workload's own fields, under dotted names such as "sort.keys".
  Value own_fields;

  bool passed() const { return failures.empty(); }
  /// The first failure sets the status.
  void fail(std::string_view new_status, std::string why);
  /// Adds a warning that the result could be misread.
  void warn(std::string sentence) { warnings.push_back(std::move(sentence)); }
};

/// The result under its dotted names, as `--json` prints it, without `failures`.
Value to_value(const Result& result);
Value to_value(const PathBudget& budget);
Value to_value(const LargestSize& size);

/// The inverse of `to_value`. Fields that no member holds become `own_fields`.
Result result_from(const Value& fields);
void read_fields(const Value& fields, Result& result);
PathBudget path_budget_from(const Value& fields);

}  // namespace lightloom::scenario

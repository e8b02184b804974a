#include "lightloom/platforms/report/text/comparison_report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "lightloom/platforms/report/text/text_table.hpp"

namespace lightloom::report {
namespace {

/// Counts and large figures whole, the rest to three digits.
std::string table_figure(std::optional<double> value) {
  if (!value) return "";
  return std::abs(*value) >= 100 ? fmt::format("{:.0f}", *value) : fmt::format("{:.3g}", *value);
}

class ComparisonTable {
 public:
  explicit ComparisonTable(const scenario::Value::List& runs) : runs_(runs) {}

  std::string write() {
    words("", "name");
    words("fabric", "fabric");
    figures("nodes", "nodes");
    figures("line rate, Gb/s", "line_rate_gbps");
    words("workload", "scenario.workload.kind");
    words("algorithm", "algorithm");
    words("status", "status");
    row("bottleneck", [](const Run& run) {
      return run.text(run.text("bottleneck.kind") == "none" ? "bottleneck.kind" : "bottleneck.name");
    });
    speed();
    power();
    rows_.emplace_back();
    for (const std::string part :
         {"transmitters", "receivers", "couplers", "routers", "wavelengths", "amplifiers", "crosspoints"}) {
      const auto has_some = [&part](const Run& run) { return run.number("hardware." + part) > 0; };
      if (std::ranges::any_of(runs_, has_some)) figures(part, "hardware." + part);
    }
    return aligned(rows_, 1, runs_.size());
  }

 private:
  using Run = scenario::Value;

  void speed() {
    rows_.emplace_back();
    figures("time, ns", "time_ns");
    figures("slots", "slots");
    figures("mean latency, ns", "latency_ns.mean");
    for (const std::string part : {"queueing", "arbitration", "serialisation", "flight"})
      figures("  " + part, "latency_ns." + part);
    figures("p99 latency, ns", "latency_ns.p99");
    row("throughput, Gb/s", [](const Run& run) {
      const double time_ns = *run.number("time_ns");
      return time_ns > 0 ? table_figure(8 * *run.number("messages.delivered_bytes") / time_ns) : "";
    });
    figures("accepted, Gb/s per node", "load.accepted_gbps");
    row("busiest resource, %",
        [](const Run& run) { return table_figure(100 * run.number("utilisation.peak").value_or(0)); });
  }

  void power() {
    rows_.emplace_back();
    figures("energy, pJ/bit", "energy.pj_per_bit");
    figures("mean power, W", "energy.mean_w");
    row("lasers' peak, W", [](const Run& run) {
      return run.find("budget") != nullptr ? table_figure(run.number("energy.laser_w")) : "";
    });
    figures("a laser, dBm", "budget.laser_dbm");
    figures("path loss, dB", "budget.loss_db");
    row("margin, dB", [](const Run& run) {
      const std::optional<double> margin = run.number("budget.margin_db");
      return margin ? fmt::format("{:.2f}", *margin) : "";
    });
    row("budget closes", [](const Run& run) -> std::string {
      const scenario::Value* closes = run.find("budget.closes");
      if (closes == nullptr) return "";
      return std::get<bool>(closes->content()) ? "yes" : "NO";
    });
  }

  void words(std::string label, std::string_view field) {
    row(std::move(label), [field](const Run& run) { return run.text(field); });
  }
  void figures(std::string label, std::string_view field) {
    row(std::move(label), [field](const Run& run) { return table_figure(run.number(field)); });
  }

  /// A row that applies to no run is left out.
  void row(std::string label, const auto& cell_of) {
    TextRow cells{std::move(label)};
    bool applies = false;
    for (const Run& run : runs_) {
      const std::string cell = cell_of(run);
      applies |= !cell.empty();
      cells.push_back(cell.empty() ? "-" : cell);
    }
    if (applies) rows_.push_back(std::move(cells));
  }

  const scenario::Value::List& runs_;
  std::vector<TextRow> rows_;
};

}  // namespace

std::string comparison_text(const scenario::Value& comparison) {
  const scenario::Value::List& runs = comparison.list("runs");
  std::string notes;
  for (const scenario::Value& run : runs) {
    for (const std::string& failure : run.texts("failures"))
      notes += fmt::format("FAILED {}: {}\n", run.text("name"), failure);
    for (const std::string& warning : run.texts("warnings"))
      notes += fmt::format("Warning: {}: {}\n", run.text("name"), warning);
  }
  for (const std::string& warning : comparison.texts("warnings"))
    notes += fmt::format("Warning: {}\n", warning);
  return ComparisonTable(runs).write() + (notes.empty() ? "" : "\n" + notes);
}

}  // namespace lightloom::report

#include "lightloom/platforms/report/text/comparison_report.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "lightloom/platforms/report/text/text_table.hpp"
#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::report {
namespace {

/// Formats figures of 100 or more as whole numbers, and the rest to three digits.
std::string table_figure(std::optional<double> value) {
  if (!value) return "";
  return std::abs(*value) >= 100 ? fmt::format("{:.0f}", *value) : fmt::format("{:.3g}", *value);
}

using Run = scenario::Result;
using Cell = std::function<std::string(const Run&)>;

std::string run_name(const Run& run) { return run.own_fields.text("name"); }

class ComparisonTable {
 public:
  explicit ComparisonTable(const std::vector<Run>& runs) : runs_(runs) {}

  std::string write() {
    row("", run_name);
    row("fabric", &Run::fabric);
    figures("nodes", &Run::nodes);
    figures("line rate, Gb/s", &Run::line_rate_gbps);
    row("workload", [](const Run& run) {
      return run.scenario.text(run.scenario.find("workload.collective") != nullptr ? "workload.collective"
                                                                                   : "workload.kind");
    });
    row("algorithm", &Run::algorithm);
    row("placement", [](const Run& run) { return run.own_fields.text("placement.name"); });
    own_figures("coarsening", "coarsening");
    row("status", &Run::status);
    row("bottleneck", [](const Run& run) { return run.bottleneck.label(); });
    speed();
    power();
    rows_.emplace_back();
    using Counts = scenario::HardwareFigures;
    hardware("transmitters", &Counts::transmitters);
    hardware("receivers", &Counts::receivers);
    hardware("couplers", &Counts::couplers);
    hardware("routers", &Counts::routers);
    hardware("wavelengths", &Counts::wavelengths);
    hardware("amplifiers", &Counts::amplifiers);
    hardware("crosspoints", &Counts::crosspoints);
    return aligned(rows_, 1, runs_.size());
  }

 private:
  void speed() {
    rows_.emplace_back();
    figures("time, ns", &Run::time_ns);
    figures("slots", &Run::slots);
    own_figures("algorithm bandwidth, Gb/s", "collective.algbw_gbps");
    own_figures("bus bandwidth, Gb/s", "collective.busbw_gbps");
    own_figures("compute per rank, ns", "trace.compute_ns");
    own_figures("exposed communication, ns", "trace.exposed_communication_ns");
    figures("mean latency, ns", [](const Run& run) { return run.latency_ns.mean; });
    figures("  queueing", [](const Run& run) { return run.latency_ns.queueing; });
    figures("  arbitration", [](const Run& run) { return run.latency_ns.arbitration; });
    figures("  serialisation", [](const Run& run) { return run.latency_ns.serialisation; });
    figures("  flight", [](const Run& run) { return run.latency_ns.flight; });
    figures("p99 latency, ns", [](const Run& run) { return run.latency_ns.p99; });
    row("throughput, Gb/s", [](const Run& run) {
      return run.time_ns > 0
                 ? table_figure(8 * static_cast<double>(run.messages.delivered_bytes) / run.time_ns)
                 : "";
    });
    row("accepted, Gb/s per node",
        [](const Run& run) { return run.load ? table_figure(run.load->accepted_gbps) : ""; });
    figures("busiest resource, %", [](const Run& run) { return 100 * run.utilisation.peak; });
  }

  void power() {
    rows_.emplace_back();
    figures("energy, pJ/bit", [](const Run& run) { return run.energy.pj_per_bit; });
    figures("mean power, W", [](const Run& run) { return run.energy.mean_w; });
    optical("peak laser power, W", [](const Run& run) { return table_figure(run.lasers.peak_w); });
    optical("power per laser, dBm", [](const Run& run) { return table_figure(run.budget->laser_dbm); });
    optical("path loss, dB", [](const Run& run) { return table_figure(run.budget->loss_db); });
    optical("margin, dB", [](const Run& run) {
      return run.budget->margin_db ? fmt::format("{:.2f}", *run.budget->margin_db) : "";
    });
    optical("budget closes", [](const Run& run) { return run.budget->closes ? "yes" : "NO"; });
    row("system yield, %", [](const Run& run) {
      return run.yield && run.yield->system.yield ? fmt::format("{:.1f}", 100 * *run.yield->system.yield)
                                                  : "";
    });
  }

  void hardware(std::string label, std::uint64_t scenario::HardwareFigures::* part) {
    const auto count = [part](const Run& run) { return run.hardware.*part; };
    if (std::ranges::any_of(runs_, count)) figures(std::move(label), count);
  }
  void optical(std::string label, const Cell& cell_of) {
    row(std::move(label), [&](const Run& run) { return run.budget ? cell_of(run) : ""; });
  }
  void own_figures(std::string label, std::string_view field) {
    figures(std::move(label), [field](const Run& run) { return run.own_fields.number(field); });
  }
  void figures(std::string label, const std::function<std::optional<double>(const Run&)>& figure_of) {
    row(std::move(label), [&](const Run& run) { return table_figure(figure_of(run)); });
  }

  /// A row that applies to no run is left out.
  void row(std::string label, const Cell& cell_of) {
    TextRow cells{std::move(label)};
    bool applies = false;
    for (const Run& run : runs_) {
      const std::string cell = cell_of(run);
      applies |= !cell.empty();
      cells.push_back(cell.empty() ? "-" : cell);
    }
    if (applies) rows_.push_back(std::move(cells));
  }

  const std::vector<Run>& runs_;
  std::vector<TextRow> rows_;
};

}  // namespace

std::string comparison_text(const scenario::Value& comparison) {
  std::vector<Run> runs;
  std::ranges::transform(comparison.list("runs"), std::back_inserter(runs), scenario::result_from);
  std::string notes;
  for (const Run& run : runs) {
    for (const std::string& failure : run.failures)
      notes += fmt::format("FAILED {}: {}\n", run_name(run), failure);
    for (const std::string& warning : run.warnings)
      notes += fmt::format("Warning: {}: {}\n", run_name(run), warning);
  }
  for (const std::string& warning : comparison.texts("warnings"))
    notes += fmt::format("Warning: {}\n", warning);
  return ComparisonTable(runs).write() + (notes.empty() ? "" : "\n" + notes);
}

}  // namespace lightloom::report

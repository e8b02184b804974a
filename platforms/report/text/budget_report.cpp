#include "lightloom/platforms/report/text/budget_report.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/optics/yield.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::report {
namespace {

std::string ber_text(double ber) { return ber < 1e-99 ? "below 1e-99" : fmt::format("{:.1e}", ber); }

std::string estimate_text(const std::string& subject, const scenario::YieldFigures::Estimate& estimate) {
  return fmt::format(
      "{} {:.3f}% (95% confidence: {:.3f} to {:.3f}), from {} samples{}", subject, 100 * *estimate.yield,
      100 * *estimate.low, 100 * *estimate.high, estimate.samples,
      estimate.over_limit > 0 ? fmt::format("; {} have too much power", estimate.over_limit) : "");
}

std::string laser_for_target(const scenario::YieldFigures::Estimate& estimate, double target) {
  if (estimate.laser_dbm) return fmt::format("{:.2f} dBm", *estimate.laser_dbm);
  return optics::can_resolve(estimate.samples, target) ? "no power suffices" : "too few samples to tell";
}

void add_yield_remarks(const scenario::YieldFigures& yield, std::vector<scenario::Result::Remark>& lines) {
  lines.push_back({"yield", estimate_text(yield.path_name + " path", yield.path)});
  if (yield.system.yield) lines.push_back({"", estimate_text("whole system", yield.system)});
  if (const auto& margin = yield.margin_db) {
    lines.push_back({"", fmt::format("path margin: mean {:.2f} dB, sigma {:.2f}, p1 {:.2f}, min {:.2f}",
                                     margin->mean, margin->sigma, margin->p1, margin->min)});
  }
  lines.push_back({"", fmt::format("typical laser for {:g}% yield: path {}; system {}", 100 * yield.target,
                                   laser_for_target(yield.path, yield.target),
                                   laser_for_target(yield.system, yield.target))});
  for (const scenario::YieldFigures::Tolerance& each : yield.tolerances) {
    lines.push_back({&each == yield.tolerances.data() ? "spread" : "",
                     fmt::format("{:<21} sigma {:.2f} dB, {:>3.0f}% of the variance", each.name,
                                 each.sigma_db, 100 * each.share)});
  }
}

class BudgetSheet {
 public:
  explicit BudgetSheet(const scenario::Result& result) : result_(result), analysis_(result.analysis) {}

  std::string write() {
    text_ = fmt::format("budget of {}, {} nodes: {}\n", result_.fabric, result_.nodes, result_.status);
    for (const auto& [name, path] : analysis_.paths) itemise(name, path);
    text_ += '\n';
    for (const scenario::Result::Remark& remark : result_.remarks) line(remark.topic, remark.text);
    const std::optional<double> minimum = analysis_.least_laser_dbm;
    line("minimum", minimum ? fmt::format("a laser of {:.2f} dBm closes every path", *minimum)
                            : "no laser power closes every path");
    if (analysis_.largest) largest(*analysis_.largest);
    line("lasers", laser_summary(result_.lasers));
    for (const auto& [topic, text] : link_remarks(result_)) line(topic, text);
    list("omitted", analysis_.leaves_out);
    list("ignored", analysis_.ignored);
    for (const std::string& warning : result_.warnings) line("warning", warning);
    for (const std::string& failure : result_.failures) line("FAILED", failure);
    bool first = true;
    for (const std::string& remedy : analysis_.remedies)
      line(std::exchange(first, false) ? "to fix" : "or", remedy);
    return text_;
  }

 private:
  /// The total of the elements with one name, which an amplified path repeats.
  struct Item {
    std::string name;
    std::string kind;
    double db = 0;
    std::size_t count = 0;
  };

  void itemise(const std::string& name, const scenario::PathBudget& path) {
    std::vector<Item> items;
    for (const scenario::PathBudget::Loss& loss : path.losses) {
      const Item current{loss.name, loss.kind};
      auto item = std::ranges::find_if(
          items, [&](const Item& each) { return each.name == current.name && each.kind == current.kind; });
      if (item == items.end()) item = items.insert(item, current);
      item->db += loss.db;
      ++item->count;
    }
    text_ += fmt::format("\n  {} path, worst case{}{}\n", name, path.route.empty() ? "" : ": ", path.route);
    row("laser", path.laser_dbm, "dBm");
    for (const Item& item : items) {
      row(item.count == 1 ? item.name : fmt::format("{} x {}", item.name, item.count),
          item.kind == "gain" ? item.db : 0 - item.db, "dB  " + item.kind);
    }
    row("received", path.received_dbm, fmt::format("dBm, after a total loss of {:.2f} dB", path.loss_db));
    row("OMA", path.received_oma_dbm,
        fmt::format(
            "dBm received; {:.2f} launched{}", path.launch_oma_dbm,
            path.sensitivity_oma_dbm ? fmt::format("; sensitivity {:.2f}", *path.sensitivity_oma_dbm) : ""));
    const std::optional<double> overload = path.overload_dbm;
    row("at the detector", path.detector_dbm,
        fmt::format("dBm, and up to {:.2f} in the best case{}", path.strongest_dbm,
                    overload ? fmt::format("; overload at {:.2f}", *overload) : ""));
    if (path.max_fibre_dbm)
      row("in one fibre", path.fibre_power_dbm,
          fmt::format("dBm at most; the limit is {:.2f}", *path.max_fibre_dbm));
    if (const std::optional<double> crosstalk = path.crosstalk_db)
      row("crosstalk", *crosstalk, "dB of the signal");
    text_ += fmt::format("    {}\n", budget_verdict(path));
  }

  void largest(const scenario::LargestSize& size) {
    const std::string keys = scenario::joined(size.keys, " = ");
    if (!size.value) return line("largest", fmt::format("no value of {} closes with this laser", keys));
    line("largest", fmt::format("{} = {} closes with this laser, with {} nodes; {}", keys, *size.value,
                                *size.nodes, *size.limit));
  }

  void list(std::string_view topic, std::span<const std::string> items) {
    constexpr std::size_t items_per_line = 3;
    for (std::size_t first = 0; first < items.size(); first += items_per_line) {
      line(first == 0 ? topic : "",
           scenario::joined(items.subspan(first, std::min(items_per_line, items.size() - first))));
    }
  }
  void row(std::string_view name, double value, std::string_view rest) {
    text_ += fmt::format("    {:<24}{:>8.2f} {}\n", name, value, rest);
  }
  void line(std::string_view topic, std::string_view text) {
    text_ += fmt::format("  {:<10}{}\n", topic, text);
  }

  const scenario::Result& result_;
  const scenario::BudgetAnalysis& analysis_;
  std::string text_;
};

}  // namespace

std::string budget_text(const scenario::Result& result) { return BudgetSheet(result).write(); }

std::string budget_verdict(const scenario::PathBudget& path) {
  const std::optional<double> margin = path.margin_db;
  if (path.overloads) {
    return fmt::format("OVERLOADS by {:.2f} dB: {:.2f} dBm reaches a receiver whose limit is {:.2f} dBm",
                       *path.overload_db, path.strongest_dbm, *path.overload_dbm);
  }
  return fmt::format(
      "{}, BER {}{}: {}",
      margin ? fmt::format("sensitivity {:.2f} dBm, margin {:.2f} dB", *path.sensitivity_dbm, *margin)
             : "no laser power reaches the target BER",
      ber_text(path.ber),
      path.has_fec ? fmt::format(" raw and {} corrected", ber_text(path.post_fec_ber)) : "",
      path.closes ? "closes" : "DOES NOT CLOSE");
}

std::vector<scenario::Result::Remark> link_remarks(const scenario::Result& result) {
  std::vector<scenario::Result::Remark> lines;
  if (result.budget && result.budget->has_fec) {
    lines.push_back({"FEC", fmt::format("reaches the target from a raw BER of {:.2e}",
                                        result.budget->fec_threshold_ber)});
  }
  if (const auto& rings = result.rings) {
    lines.push_back({"heaters", fmt::format("{:.2f} mW per ring, and {:.2f} in the worst case",
                                            rings->heater_mw, rings->max_heater_mw)});
  }
  if (result.yield) add_yield_remarks(*result.yield, lines);
  return lines;
}

std::string laser_summary(const scenario::LaserFigures& lasers) {
  if (!lasers.gated) return "none";
  const std::string mean = lasers.mean_lit ? fmt::format(", {:.2f} on average", *lasers.mean_lit) : "";
  return fmt::format(
      "{}, {}; peak {:.4g} W at the wall plug", lasers.count,
      *lasers.gated ? fmt::format("gated: at most {} on{}", lasers.max_lit, mean) : "always on",
      lasers.peak_w);
}

}  // namespace lightloom::report

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "lightloom/platforms/report/html/page_data.hpp"
#include "lightloom/platforms/report/html/pages.hpp"

namespace lightloom::report {
namespace {

constexpr double max_table_bytes = 3e6;
constexpr double max_table_rows = 5000;  // A browser is slow to draw more rows.
constexpr std::size_t bytes_per_number = 9;

/// The page shows these results first, and keeps them when it drops columns from a large sweep.
constexpr std::array leading_fields{"saturation.load",
                                    "saturation.load_gbps",
                                    "collective.busbw_gbps",
                                    "time_ns",
                                    "trace.exposed_communication_ns",
                                    "latency_ns.mean",
                                    "latency_ns.p99",
                                    "load.accepted",
                                    "energy.pj_per_bit",
                                    "energy.mean_w",
                                    "energy.laser_w",
                                    "budget.margin_db",
                                    "least_laser_dbm",
                                    "slots",
                                    "nodes"};

std::string title_of(const scenario::Value& keys) {
  const std::string work = keys.text("workload.kind");
  const std::string fabric = keys.text("fabric.kind");
  return "Sweep" + (work.empty() ? "" : " of " + work) + (fabric.empty() ? "" : " on " + fabric);
}

/// A sweep's table, reduced to fit a page by dropping columns first, and then rows.
class PageTable {
 public:
  explicit PageTable(const scenario::Value& sweep)
      : rows_(sweep.list("rows")), names_(sweep.texts("columns")) {
    for (const std::string& key : sweep.texts("varied")) varied_.insert(key);
    std::set<std::string> needed(leading_fields.begin(), leading_fields.end());
    needed.insert({"status", "reason", "pareto", "budget.closes", "budget.ber", "budget.received_dbm",
                   "bottleneck.name", "saturation.bottleneck.name", "load.accepted_gbps"});
    needed.insert(varied_.begin(), varied_.end());
    for (const scenario::Value& goal : sweep.list("pareto")) needed.insert(goal.text("field"));

    for (std::size_t column = 0; column < names_.size(); ++column) kept_.push_back(column);
    if (bytes() <= max_table_bytes) return;
    std::erase_if(kept_, [&](std::size_t column) {
      return !needed.contains(names_[column].substr(0, names_[column].rfind(".ci95")));
    });
  }

  scenario::Value::List columns() const {
    scenario::Value::List columns;
    for (const std::size_t column : kept_) columns.emplace_back(names_[column]);
    return columns;
  }

  /// Points on the Pareto front have priority. Golden-ratio sampling covers every key's values, whereas
  /// taking every nth row could miss some.
  scenario::Value::List rows() const {
    const double share = std::min(max_table_bytes / std::max(bytes(), 1.0),
                                  max_table_rows / std::max(static_cast<double>(rows_.size()), 1.0));
    const auto on_front = static_cast<double>(front_size());
    const double front_share = share * static_cast<double>(rows_.size()) / std::max(2 * on_front, 1.0);
    scenario::Value::List rows;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const double draw = std::fmod(static_cast<double>(index) * std::numbers::phi, 1);
      if (draw < share || (is_on_front(rows_[index]) && draw < front_share))
        rows.push_back(kept_cells(rows_[index]));
    }
    return rows;
  }

  scenario::Value::List statuses() const {
    std::map<std::string, std::size_t> counts;
    for (const scenario::Value& row : rows_) ++counts[cell(row, "status").text()];
    scenario::Value::List listed;
    for (const auto& [status, count] : counts)
      listed.push_back(scenario::Value().set("status", status).set("points", count));
    return listed;
  }

  std::int64_t front_size() const {
    return std::ranges::count_if(rows_, [this](const scenario::Value& row) { return is_on_front(row); });
  }

  std::int64_t unclosed() const {
    return std::ranges::count_if(rows_, [this](const scenario::Value& row) {
      return cell(row, "status").text() == "ok" && flag(row, "budget.closes") == false;
    });
  }

 private:
  static const scenario::Value& cell(const scenario::Value& row, std::size_t column) {
    return std::get<scenario::Value::List>(row.content()).at(column);
  }
  const scenario::Value& cell(const scenario::Value& row, std::string_view name) const {
    static const scenario::Value absent;
    const auto found = std::ranges::find(names_, name);
    return found == names_.end() ? absent : cell(row, found - names_.begin());
  }
  std::optional<bool> flag(const scenario::Value& row, std::string_view name) const {
    const bool* flag = std::get_if<bool>(&cell(row, name).content());
    return flag != nullptr ? std::optional(*flag) : std::nullopt;
  }
  bool is_on_front(const scenario::Value& row) const { return flag(row, "pareto") == true; }

  double bytes() const {
    std::size_t bytes = 0;
    for (const scenario::Value& row : rows_) {
      for (const std::size_t column : kept_) bytes += bytes_per_number + cell(row, column).text().size();
    }
    return static_cast<double>(bytes);
  }

  scenario::Value kept_cells(const scenario::Value& row) const {
    scenario::Value::List cells;
    for (const std::size_t column : kept_) {
      const auto* number = std::get_if<double>(&cell(row, column).content());
      const bool is_result = number != nullptr && !varied_.contains(names_[column]);
      cells.push_back(is_result ? scenario::Value(shortened(*number)) : cell(row, column));
    }
    return cells;
  }

  const scenario::Value::List& rows_;
  std::vector<std::string> names_;
  std::set<std::string> varied_;
  std::vector<std::size_t> kept_;
};

}  // namespace

std::string sweep_page(const scenario::Value& sweep) {
  const PageTable table(sweep);
  const scenario::Value* keys = sweep.find("scenario");
  scenario::Value data;
  data.set("scenario_file", keys != nullptr ? scenario_file(*keys) : "")
      .set("title", title_of(keys != nullptr ? *keys : scenario::Value()))
      .set("command", sweep.list("command"))
      .set("warnings", sweep.list("warnings"))
      .set("seeds", sweep.number("seeds"))
      .set("varied", sweep.list("varied"))
      .set("pareto", sweep.list("pareto"))
      .set("leading", scenario::Value::List(leading_fields.begin(), leading_fields.end()))
      .set("all_points", sweep.list("rows").size())
      .set("all_columns", sweep.list("columns").size())
      .set("statuses", table.statuses())
      .set("unclosed", table.unclosed())
      .set("front_size", table.front_size())
      .set("columns", table.columns())
      .set("rows", table.rows());
  return filled_page("sweep", std::move(data));
}

}  // namespace lightloom::report

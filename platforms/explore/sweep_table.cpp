#include "lightloom/platforms/explore/sweep_table.hpp"

#include <algorithm>
#include <unordered_map>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/settings.hpp"
#include "lightloom/platforms/scenario/spelling.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

/// A choice that was typed in another spelling appears as the run resolved it.
std::string spelled_as_resolved(const std::string& value, const std::string& resolved) {
  const std::string word = scenario::lower_case(value);
  return word != resolved && scenario::same_apart_from_spelling(word, resolved) ? resolved : value;
}

scenario::Value varied_cell(const VariedKey& key, const std::string& value, const scenario::Value& record) {
  if (value == omitted_value) return {};
  if (key.is_numeric) return number_or_text(value);
  const std::string resolved = record.text("scenario." + key.name);
  if (!value.starts_with('"')) return spelled_as_resolved(value, resolved);
  scenario::Settings unquoted;
  unquoted.assign("value=" + value);
  return spelled_as_resolved(scenario::joined(unquoted.by_key["value"].items), resolved);
}

/// Gives each scalar field of the records a column. Points need not have the same fields.
class TableBuilder {
 public:
  explicit TableBuilder(std::vector<std::string> varied) : table_{.columns = std::move(varied)} {
    table_.varied = table_.columns.size();
    table_.columns.insert(table_.columns.end(), {"status", "reason"});
    for (std::size_t index = 0; index < table_.columns.size(); ++index) order_.push_back(index);
  }

  void add(scenario::Value::List varied, const scenario::Value& record) {
    scenario::Value::List& row = table_.rows.emplace_back(std::move(varied));
    row.reserve(table_.columns.size());
    row.emplace_back(record.text("status"));
    row.emplace_back(scenario::joined(record.texts("failures"), "; "));
    row.resize(table_.columns.size());
    last_index_ = table_.varied + 1;
    for (const auto& [name, value] : std::get<scenario::Value::Record>(record.content())) {
      if (name == "warnings") add_field(name, scenario::joined(record.texts(name), ". "));
      if (name != "scenario" && name != "status") add_field(name, value);
    }
  }

  SweepTable finish() {
    table_.columns = reordered(std::move(table_.columns));
    for (scenario::Value::List& row : table_.rows) row = reordered(std::move(row));
    return std::move(table_);
  }

 private:
  void add_field(const std::string& name, const scenario::Value& value) {
    if (std::holds_alternative<scenario::Value::List>(value.content())) return;
    if (const auto* fields = std::get_if<scenario::Value::Record>(&value.content())) {
      for (const auto& [inner, field] : *fields) add_field(fmt::format("{}.{}", name, inner), field);
      return;
    }
    const auto [entry, is_new] = indices_.try_emplace(name, table_.columns.size());
    if (is_new) {
      // `energy.lasers` is both a key and a result.
      table_.columns.push_back(table_.find(name) ? "result." + name : name);
      table_.rows.back().emplace_back();
      // Insert the column after the previous field of this record, to keep a group's fields together.
      order_.insert(std::ranges::find(order_, last_index_) + 1, entry->second);
    }
    last_index_ = entry->second;
    table_.rows.back()[last_index_] = value;
  }

  template <class Cell>
  std::vector<Cell> reordered(std::vector<Cell> cells) const {
    cells.resize(order_.size());
    std::vector<Cell> ordered;
    ordered.reserve(order_.size());
    for (const std::size_t index : order_) ordered.push_back(std::move(cells[index]));
    return ordered;
  }

  SweepTable table_;  ///< The columns are in discovery order until `finish`.
  std::unordered_map<std::string, std::size_t> indices_;
  std::vector<std::size_t> order_;
  std::size_t last_index_ = 0;
};

}  // namespace

std::optional<std::size_t> SweepTable::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column);
  return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

std::size_t SweepTable::require(std::string_view column, std::string_view option) const {
  if (const std::optional<std::size_t> found = find(column)) return *found;
  scenario::refuse(
      "{} {}: no point has this field; did you mean {}? The runs are saved, and will not be repeated", option,
      column, scenario::nearest(column, columns));
}

std::string SweepTable::status(std::size_t row) const { return rows[row][varied].text(); }
std::string SweepTable::reason(std::size_t row) const { return rows[row][varied + 1].text(); }

std::optional<double> number_in(const scenario::Value& cell) {
  if (const auto* integer = std::get_if<std::int64_t>(&cell.content())) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&cell.content())) return *real;
  return std::nullopt;
}

SweepTable tabulate_runs(const Sweep& sweep,
                         const std::function<scenario::Value(std::size_t run)>& record_of) {
  std::vector<std::string> names(sweep.varied.size());
  std::ranges::transform(sweep.varied, names.begin(), &VariedKey::name);
  if (sweep.seeds > 1) names.emplace_back("seed");
  TableBuilder builder(std::move(names));
  for (std::size_t run = 0; run < sweep.runs(); ++run) {
    const scenario::Value record = record_of(run);
    scenario::Value::List cells;
    std::ranges::transform(
        sweep.varied, sweep.values_at(run / sweep.seeds), std::back_inserter(cells),
        [&](const VariedKey& key, const std::string& value) { return varied_cell(key, value, record); });
    if (const scenario::Value* seed = record.find("scenario.seed"); sweep.seeds > 1)
      cells.push_back(seed != nullptr ? *seed : scenario::Value());
    builder.add(std::move(cells), record);
  }
  return builder.finish();
}

}  // namespace lightloom::explore

#include "lightloom/platforms/report/html/pages.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "lightloom/platforms/report/html/page_data.hpp"
#include "lightloom/platforms/report/json_report.hpp"

namespace lightloom::report {
namespace {

/// JSON on one line and with no "<", so that no text in it can end its <script> element.
std::string escaped_json(const scenario::Value& data) {
  std::string escaped;
  bool indenting = false;
  for (const char letter : to_json(data)) {
    indenting = letter == '\n' || (indenting && letter == ' ');
    if (letter == '<') {
      escaped += "\\u003c";
    } else if (!indenting) {
      escaped += letter;
    }
  }
  return escaped;
}

/// Returns `value` without its lists, which grow with the run.
scenario::Value abridged(const scenario::Value& value) {
  if (std::holds_alternative<scenario::Value::List>(value.content())) return {};
  const auto* record = std::get_if<scenario::Value::Record>(&value.content());
  if (record == nullptr) return value;
  scenario::Value kept;
  for (const auto& [name, field] : *record) kept.set(name, abridged(field));
  return kept;
}

scenario::Value shown_run(const scenario::Value& result, scenario::Value design) {
  scenario::Value run = abridged(result);
  run.set("failures", result.list("failures"))
      .set("warnings", result.list("warnings"))
      .set("design", std::move(design));
  if (const scenario::Value* yield = result.find("yield")) run.set("yield", *yield);
  if (const scenario::Value* tasks = result.find("tasks")) run.set("tasks", *tasks);
  if (const scenario::Value* keys = result.find("scenario")) run.set("scenario_file", scenario_file(*keys));
  return run;
}

}  // namespace

double shortened(double number) { return std::strtod(fmt::format("{:.6g}", number).c_str(), nullptr); }

std::string filled_page(std::string_view kind, scenario::Value data) {
  constexpr std::string_view blank = "\"the report's data\"";
  std::string page = blank_page();
  return page.replace(page.find(blank), blank.size(), escaped_json(data.set("page", kind)));
}

std::string run_page(const scenario::Value& result, scenario::Value design, scenario::Value seen) {
  return filled_page("run", shown_run(result, std::move(design)).set("seen", std::move(seen)));
}

std::string budget_page(const scenario::Value& result, scenario::Value design) {
  scenario::Value budget = shown_run(result, std::move(design));
  for (const char* list : {"remedies", "leaves_out", "by_temperature"}) budget.set(list, result.list(list));
  return filled_page("budget", std::move(budget));
}

std::string comparison_page(const scenario::Value& comparison, const scenario::Value::List& designs) {
  scenario::Value::List runs;
  std::ranges::transform(comparison.list("runs"), designs, std::back_inserter(runs), shown_run);
  return filled_page(
      "comparison",
      scenario::Value().set("runs", std::move(runs)).set("warnings", comparison.list("warnings")));
}

}  // namespace lightloom::report

#include "lightloom/platforms/explore/sweep_warnings.hpp"

#include <set>
#include <utility>

#include <fmt/core.h>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

std::string without_numbers(std::string sentence) {
  std::erase_if(sentence,
                [](char each) { return (each >= '0' && each <= '9') || each == '.' || each == '-'; });
  return sentence;
}

}  // namespace

void SweepWarnings::add(std::size_t run, const scenario::Value& record) {
  if (record.find("scenario") == nullptr) return;  // The run gave no result.
  const std::size_t point = run / sweep_.seeds;
  if (record.find("warnings") == nullptr) {
    add_warning(point,
                "an earlier release made this run, and may have misjudged its saturation or its budget; "
                "use a new folder to run it again");
  }
  for (const std::string& warning : record.texts("warnings")) add_warning(point, warning);
  if (run % sweep_.seeds == 0) add_conditions(point, record);
}

void SweepWarnings::add_warning(std::size_t point, const std::string& warning) {
  const auto [entry, is_new] = by_wording_.try_emplace(without_numbers(warning), warnings_.size());
  if (is_new) {
    std::vector<std::string> settings = sweep_.values_at(point);
    for (std::size_t key = 0; key < settings.size(); ++key)
      settings[key].insert(0, sweep_.varied[key].name + "=");
    warnings_.push_back(
        {scenario::joined(settings, " ") + (settings.empty() ? "" : ": ") + warning, point, 1});
  }
  Repeated& repeated = warnings_[entry->second];
  if (std::exchange(repeated.last_point, point) != point) ++repeated.points;
}

void SweepWarnings::add_conditions(std::size_t point, const scenario::Value& record) {
  std::vector<std::string> names;
  std::vector<std::string> others;
  bool picks_the_design = false;
  const std::vector<std::string> values = sweep_.values_at(point);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const VariedKey& key = sweep_.varied[index];
    const bool names_the_design =
        key.name == scenario_file_key || key.name == "fabric.kind" || key.name == "optics.preset";
    picks_the_design = names_the_design || (picks_the_design && key.is_paired);
    if (names_the_design) names.push_back(values[index]);
    if (!picks_the_design) others.push_back(values[index]);
  }
  if (names.empty()) return;

  Conditions conditions{scenario::joined(names, " "), record.number("nodes").value_or(0),
                        record.number("line_rate_gbps").value_or(0)};
  conditions.injection_gbps = record.number("collective.injection_gbps").value_or(0);
  for (const std::string group : {"workload", "node", "seed", "energy"}) {
    if (const scenario::Value* keys = record.find("scenario." + group)) conditions.keys.set(group, *keys);
  }
  // Each saturation search ends at a different load, so the loads are not compared.
  if (sweep_.seeks_saturation) conditions.keys.set("workload.load", {}).set("workload.load_gbps", {});
  compared_[others].push_back(std::move(conditions));
}

std::vector<std::string> SweepWarnings::sentences() const {
  std::vector<std::string> all;
  std::set<std::string> seen;
  for (const auto& [others, group] : compared_) {
    for (std::string& warning : condition_warnings(group)) {
      if (seen.insert(without_numbers(warning)).second) all.push_back(std::move(warning));
    }
  }
  for (const Repeated& warning : warnings_) {
    const std::size_t more = warning.points - 1;
    all.push_back(warning.first +
                  (more > 0 ? fmt::format(" (and at {} more point{})", more, more == 1 ? "" : "s") : ""));
  }
  return all;
}

}  // namespace lightloom::explore

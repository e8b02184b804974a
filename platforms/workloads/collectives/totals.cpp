#include "lightloom/platforms/workloads/collectives/totals.hpp"

#include <algorithm>
#include <cmath>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {

std::vector<fixed::Narrowed> sequential_totals(const scenario::DataTable& table) {
  std::vector<fixed::Wide> sums(table.columns);
  for (std::size_t index = 0; index < table.words.size(); ++index)
    sums[index % table.columns] += table.words[index];
  std::vector<fixed::Narrowed> totals;
  totals.reserve(sums.size());
  for (const fixed::Wide sum : sums) totals.push_back(fixed::saturate(sum, table.format));
  return totals;
}

std::string first_difference(std::span<const fixed::Narrowed> found,
                             std::span<const fixed::Narrowed> expected) {
  for (std::size_t word = 0; word < expected.size(); ++word) {
    if (found[word].raw != expected[word].raw || found[word].saturated != expected[word].saturated) {
      return fmt::format("word {} has the raw value {}, but a sequential sum gives {}", word, found[word].raw,
                         expected[word].raw);
    }
  }
  return {};
}

void report_totals(std::span<const fixed::Narrowed> totals, fixed::Format format, scenario::Result& result) {
  constexpr std::size_t max_shown = 4;
  scenario::DataTable output{format, totals.size()};
  scenario::Value::List sums;
  scenario::Value::List saturated;
  std::vector<std::string> shown;
  for (const fixed::Narrowed total : totals) {
    output.words.push_back(total.raw);
    sums.emplace_back(std::ldexp(total.raw, -format.fraction_bits));
    saturated.emplace_back(total.saturated);
    if (shown.size() < max_shown)
      shown.push_back(scenario::decimal(total.raw, format) + (total.saturated ? " (saturated)" : ""));
  }
  if (totals.size() > max_shown) {
    shown.push_back(fmt::format("... {} in total, {} saturated", totals.size(),
                                std::ranges::count(totals, true, &fixed::Narrowed::saturated)));
  }
  result.own_fields.set("sums", std::move(sums)).set("saturated", std::move(saturated));
  result.remarks.push_back({totals.size() == 1 ? "sum" : "sums", scenario::joined(shown)});
  result.output = std::move(output);
}

}  // namespace lightloom::workloads

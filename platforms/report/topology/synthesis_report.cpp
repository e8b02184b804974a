#include "lightloom/platforms/report/topology/synthesis_report.hpp"

#include <fmt/core.h>

#include "lightloom/models/topology/comparison.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::report {
namespace {

constexpr std::size_t max_switches_in_text = 16;
constexpr std::size_t max_numbers_in_text = 64;

template <class Items, class Convert>
scenario::Value::List list_of_each(const Items& items, Convert convert) {
  scenario::Value::List list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

template <class Items>
scenario::Value::List list_of_lists(const Items& lists) {
  return list_of_each(lists,
                      [](const auto& list) { return scenario::Value::List(list.begin(), list.end()); });
}

scenario::Value switch_fields(const Synthesis& synthesis, const planning::Switch& each) {
  const auto wired_to = [&](const planning::SwitchPort& port) -> scenario::Value {
    if (port.kind == planning::SwitchPort::Kind::node) return port.index;
    if (port.kind == planning::SwitchPort::Kind::cable) return synthesis.name_of(port);
    return {};
  };
  scenario::Value fields;
  fields.set("left", list_of_each(each.left, wired_to))
      .set("right", list_of_each(each.right, wired_to))
      .set("settings", list_of_lists(each.settings));
  return fields;
}

/// Formats one row per side, followed by one row per topology that shows what each left port connects to.
std::string switch_table(const Synthesis& synthesis, const planning::Switch& each) {
  std::vector<std::vector<std::string>> rows{{"left"}, {"right"}};
  for (const planning::SwitchPort& port : each.left) rows[0].push_back(synthesis.name_of(port));
  for (const planning::SwitchPort& port : each.right) rows[1].push_back(synthesis.name_of(port));
  for (std::size_t index = 0; index < each.settings.size(); ++index) {
    std::vector<std::string>& row = rows.emplace_back(1, synthesis.topologies[index].name + " joins left to");
    for (const auto& right : each.settings[index])
      row.push_back(right ? synthesis.name_of(each.right[*right]) : "-");
  }
  std::size_t heading_width = 0;
  std::size_t width = 0;
  for (const std::vector<std::string>& row : rows) {
    heading_width = std::max(heading_width, row[0].size());
    for (const std::string& cell : std::span(row).subspan(1)) width = std::max(width, cell.size());
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    text += fmt::format("    {:<{}}", row[0], heading_width);
    for (const std::string& cell : std::span(row).subspan(1)) text += fmt::format("  {:>{}}", cell, width);
    text += '\n';
  }
  return text;
}

std::string renumbering_in_words(const topology::Renumbering& numbers) {
  std::vector<std::string> moves;
  for (topology::Router node = 0; node < numbers.size(); ++node) {
    if (numbers[node] != node) moves.push_back(fmt::format("{}->{}", node, numbers[node]));
  }
  if (moves.empty()) return "is not renumbered";
  if (moves.size() > max_numbers_in_text)
    return fmt::format("moves {} nodes; --json lists them", moves.size());
  return "moves " + scenario::joined(moves, " ");
}

}  // namespace

std::string Synthesis::name_of(const planning::SwitchPort& port) const {
  if (port.kind == planning::SwitchPort::Kind::node) return topologies[0].label(port.index);
  return port.kind == planning::SwitchPort::Kind::cable ? fmt::format("cable{}", port.index) : "-";
}

scenario::Value fields_of(const Synthesis& synthesis) {
  using scenario::Value;
  const planning::SwitchPlan& plan = synthesis.plan;
  const topology::Topology& first = synthesis.topologies[0];
  const auto changed = [&](const topology::Topology& each) {
    return each.links.size() - plan.fixed_links.size();
  };
  Value fields;
  fields.set("schema", 1)
      .set("topologies", list_of_each(synthesis.topologies, [](const auto& each) { return each.name; }))
      .set("nodes", first.routers())
      .set("radix", plan.radix)
      .set("method", synthesis.thesis ? "thesis" : "best")
      .set("switch_count", plan.switches.size())
      .set("lower_bound", plan.lower_bound)
      .set("cable_count", plan.cables)
      .set("max_passes", max_passes_of(plan))
      .set("changed_links", list_of_each(synthesis.topologies, changed));
  const std::vector<std::string> warnings = topology::warnings_of(synthesis.topologies);
  fields.set("warnings", Value::List(warnings.begin(), warnings.end()));
  if (synthesis.thesis) {
    fields.set("link_deltas", synthesis.thesis->link_deltas)
        .set("candidates", synthesis.thesis->candidates)
        .set("composites", synthesis.thesis->composites);
  }
  if (!first.labels.empty()) fields.set("labels", Value::List(first.labels.begin(), first.labels.end()));
  if (!synthesis.numberings.empty()) fields.set("renumbering", list_of_lists(synthesis.numberings));
  fields
      .set("fixed_links",
           list_of_each(plan.fixed_links, [](auto link) { return Value::List{link.low, link.high}; }))
      .set("switches",
           list_of_each(plan.switches, [&](const auto& each) { return switch_fields(synthesis, each); }));
  return fields;
}

std::string to_text(const Synthesis& synthesis) {
  const planning::SwitchPlan& plan = synthesis.plan;
  std::vector<std::string> names;
  std::vector<std::string> changed;
  for (const topology::Topology& each : synthesis.topologies) {
    names.push_back(each.name);
    changed.push_back(fmt::format("{} in {}", each.links.size() - plan.fixed_links.size(), each.name));
  }
  std::string text = fmt::format("{} on {} nodes: plan checked\n\n", scenario::joined(names, " / "),
                                 synthesis.topologies[0].routers());
  const auto line = [&text](std::string_view topic, const std::string& figure) {
    text += fmt::format("  {:<10}{}\n", topic, figure);
  };
  line("switches",
       fmt::format("{} of radix {}; lower bound {}", plan.switches.size(), plan.radix, plan.lower_bound));
  line("cables", std::to_string(plan.cables));
  line("passes", fmt::format("at most {} per link", max_passes_of(plan)));
  line("links", fmt::format("{} fixed; switched: {}", plan.fixed_links.size(), scenario::joined(changed)));
  if (const auto& counts = synthesis.thesis) {
    line("thesis", fmt::format("link deltas {}, candidates {}, composites {}", counts->link_deltas,
                               counts->candidates, counts->composites));
  }
  for (std::size_t index = 1; index < synthesis.numberings.size(); ++index)
    line("relabel", fmt::format("{} {}", names[index], renumbering_in_words(synthesis.numberings[index])));

  for (const std::string& warning : topology::warnings_of(synthesis.topologies)) line("warning", warning);
  for (std::size_t index = 0; index < std::min(plan.switches.size(), max_switches_in_text); ++index)
    text += fmt::format("\n  switch {}\n{}", index, switch_table(synthesis, plan.switches[index]));
  if (plan.switches.size() > max_switches_in_text)
    text +=
        fmt::format("\n  and {} more; --json lists them all\n", plan.switches.size() - max_switches_in_text);
  return text;
}

}  // namespace lightloom::report

#include "lightloom/platforms/systems/budget_figures.hpp"

#include <algorithm>

namespace lightloom::systems {
namespace {

std::optional<double> value_of(const auto& quantity) {
  return quantity ? std::optional(quantity->value) : std::nullopt;
}

}  // namespace

optics::Dbm rounded_up(optics::Dbm power) { return {std::ceil(power.value * 100 + 1e-6) / 100}; }

scenario::PathBudget budget_of_path(const optics::Path& path, const optics::Transceiver& ends) {
  const optics::LinkBudget budget = optics::link_budget(path, ends);
  scenario::PathBudget figures{.path = path.name,
                               .laser_dbm = ends.laser.min.value,
                               .loss_db = budget.loss.value,
                               .received_dbm = budget.received.value,
                               .detector_dbm = budget.detector.value,
                               .sensitivity_dbm = value_of(budget.sensitivity),
                               .margin_db = value_of(budget.margin()),
                               .strongest_dbm = budget.strongest.value,
                               .overload_dbm = value_of(ends.detector.overload),
                               .overload_db = value_of(budget.overload),
                               .overloads = budget.overloads,
                               .q = budget.q,
                               .ber = budget.ber,
                               .closes = budget.closes()};
  if (path.crosstalk > 0) figures.crosstalk_db = optics::Decibels::from_ratio(path.crosstalk).value;
  for (const optics::Element& element : path.chain.elements()) {
    figures.losses.push_back({element.name, std::string(optics::name_of(element.kind)),
                              std::abs(element.loss_at(optics::Corner::worst_case).value),
                              element.size.min.value, element.size.typ.value, element.size.max.value});
  }
  return figures;
}

scenario::PathBudget budget_of_fabric(const scenario::FabricDesign& fabric) {
  const optics::Transceiver& ends = fabric.components()->transceiver;
  const std::vector<optics::Path> paths = fabric.paths();
  std::vector<optics::LinkBudget> budgets(paths.size());
  std::ranges::transform(paths, budgets.begin(),
                         [&ends](const optics::Path& path) { return link_budget(path, ends); });
  const auto weakest = std::ranges::min_element(budgets, {}, &optics::LinkBudget::margin);
  const auto strongest = std::ranges::max_element(budgets, {}, &optics::LinkBudget::strongest);
  const auto noisiest = std::ranges::min_element(budgets, {}, &optics::LinkBudget::q);
  scenario::PathBudget figures = budget_of_path(paths[weakest - budgets.begin()], ends);
  figures.strongest_path = paths[strongest - budgets.begin()].name;
  figures.strongest_dbm = strongest->strongest.value;
  figures.overload_db = value_of(strongest->overload);
  figures.overloads = strongest->overloads;
  figures.q = noisiest->q;
  figures.ber = noisiest->ber;
  figures.closes = std::ranges::all_of(budgets, &optics::LinkBudget::closes) && fabric.broken_paths().empty();
  return figures;
}

}  // namespace lightloom::systems

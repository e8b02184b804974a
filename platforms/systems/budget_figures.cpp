#include "lightloom/platforms/systems/budget_figures.hpp"

#include <algorithm>

namespace lightloom::systems {
namespace {

scenario::Value value_of(const auto& quantity) {
  return quantity ? scenario::Value(quantity->value) : scenario::Value();
}

}  // namespace

optics::Dbm rounded_up(optics::Dbm power) { return {std::ceil(power.value * 100 + 1e-6) / 100}; }

scenario::Value path_budget(const optics::Path& path, const optics::Transceiver& ends) {
  const optics::LinkBudget budget = optics::link_budget(path, ends);
  scenario::Value::List losses;
  for (const optics::Element& element : path.chain.elements()) {
    losses.push_back(scenario::Value()
                         .set("name", element.name)
                         .set("kind", optics::name_of(element.kind))
                         .set("db", std::abs(element.loss_at(optics::Corner::worst_case).value))
                         .set("min_db", element.size.min.value)
                         .set("typ_db", element.size.typ.value)
                         .set("max_db", element.size.max.value));
  }
  return scenario::Value()
      .set("path", path.name)
      .set("laser_dbm", ends.laser.min.value)
      .set("loss_db", budget.loss.value)
      .set("received_dbm", budget.received.value)
      .set("detector_dbm", budget.detector.value)
      .set("sensitivity_dbm", value_of(budget.sensitivity))
      .set("margin_db", value_of(budget.margin()))
      .set("strongest_dbm", budget.strongest.value)
      .set("overload_dbm", value_of(ends.detector.overload))
      .set("overload_db", value_of(budget.overload))
      .set("overloads", budget.overloads)
      .set("crosstalk_db", path.crosstalk > 0
                               ? scenario::Value(optics::Decibels::from_ratio(path.crosstalk).value)
                               : scenario::Value())
      .set("q", budget.q)
      .set("ber", budget.ber)
      .set("closes", budget.closes())
      .set("losses", std::move(losses));
}

scenario::Value worst_budget(scenario::FabricDesign& fabric) {
  const optics::Transceiver& ends = fabric.components()->transceiver;
  const std::vector<optics::Path> paths = fabric.paths();
  std::vector<optics::LinkBudget> budgets(paths.size());
  std::ranges::transform(paths, budgets.begin(),
                         [&ends](const optics::Path& path) { return link_budget(path, ends); });
  const auto weakest = std::ranges::min_element(budgets, {}, &optics::LinkBudget::margin);
  const auto strongest = std::ranges::max_element(budgets, {}, &optics::LinkBudget::strongest);
  const auto noisiest = std::ranges::min_element(budgets, {}, &optics::LinkBudget::q);
  return path_budget(paths[weakest - budgets.begin()], ends)
      .set("strongest_path", paths[strongest - budgets.begin()].name)
      .set("strongest_dbm", strongest->strongest.value)
      .set("overload_db", value_of(strongest->overload))
      .set("overloads", strongest->overloads)
      .set("q", noisiest->q)
      .set("ber", noisiest->ber)
      .set("closes",
           std::ranges::all_of(budgets, &optics::LinkBudget::closes) && fabric.broken_paths().empty());
}

}  // namespace lightloom::systems

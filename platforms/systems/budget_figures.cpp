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
  const auto oma_of = [&ends](optics::Dbm mean) {
    return modulation_amplitude(mean, ends.extinction_ratio).value;
  };
  const optics::Dbm launched = ends.laser.min - path.chain.launch_loss(optics::Corner::worst_case);
  figures.launch_dbm = launched.value;
  figures.launch_oma_dbm = oma_of(launched);
  figures.received_oma_dbm = oma_of(budget.received);
  if (budget.sensitivity) figures.sensitivity_oma_dbm = oma_of(*budget.sensitivity);
  figures.route = path.route;
  figures.has_fec = static_cast<bool>(ends.fec);
  figures.post_fec_ber = ends.fec.post_fec_ber(budget.ber);
  figures.fec_threshold_ber = ends.fec.threshold_ber(ends.target_ber);
  figures.fibre_power_dbm = budget.fibre_power.value;
  figures.max_fibre_dbm = value_of(ends.max_fibre_power);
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
  figures.ber = std::ranges::max(budgets, {}, &optics::LinkBudget::ber).ber;
  figures.post_fec_ber = ends.fec.post_fec_ber(figures.ber);
  if (const std::optional<double> forced = fabric.components()->forced_ber; forced && ends.fec)
    figures.forced_post_fec_ber = ends.fec.post_fec_ber(*forced);
  figures.fibre_power_dbm = std::ranges::max(budgets, {}, &optics::LinkBudget::fibre_power).fibre_power.value;
  figures.closes = std::ranges::all_of(budgets, &optics::LinkBudget::closes) && fabric.broken_paths().empty();
  return figures;
}

std::optional<scenario::RingFigures> ring_figures(const optics::Components& components) {
  if (!components.has_rings()) return std::nullopt;
  const optics::Microrings& rings = components.rings;
  const optics::Range<double> shift = rings.needed_shift_ghz(components.environment);
  return scenario::RingFigures{rings.heater_mw(shift.typ), rings.heater_mw(shift.max),
                               rings.detuning_ghz(components.environment).max};
}

std::vector<scenario::BudgetAnalysis::AtTemperature> margin_by_temperature(
    const scenario::FabricDesign& fabric) {
  constexpr int step_k = 5;
  constexpr int beyond_k = 15;
  optics::Components components = *fabric.components();
  const optics::Range<double> ambient = components.environment.temperatures_c();
  const std::vector<optics::Path> paths = fabric.paths();
  const int first = step_k * static_cast<int>(std::floor((std::min(ambient.min, 0.0) - beyond_k) / step_k));
  std::vector<scenario::BudgetAnalysis::AtTemperature> curve;
  for (int celsius = first; celsius < std::max(ambient.max, 85.0) + beyond_k + step_k; celsius += step_k) {
    components.set_ambient(optics::Range<double>::exactly(celsius));
    std::vector<optics::LinkBudget> budgets(paths.size());
    std::ranges::transform(paths, budgets.begin(), [&](const optics::Path& path) {
      return link_budget(components.with_own_ends(path), components.transceiver);
    });
    curve.push_back({static_cast<double>(celsius),
                     value_of(std::ranges::min(budgets, {}, &optics::LinkBudget::margin).margin()),
                     std::ranges::all_of(budgets, &optics::LinkBudget::closes)});
  }
  return curve;
}

}  // namespace lightloom::systems

#include "lightloom/platforms/systems/budget_findings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lightloom/platforms/systems/budget_figures.hpp"

namespace lightloom::systems {
namespace {

PathFailure error_floor_failure(const optics::Path& path, optics::ErrorFloor floor, double target_ber) {
  const std::string less_crosstalk =
      "reduce the crosstalk with a narrower optics.filter_ghz, a higher optics.filter_order or a wider "
      "optics.channel_spacing_ghz";
  const std::string less_noise =
      "lower optics.rin_db_per_hz or optics.rate_gbps, or raise optics.extinction_db";
  const auto because = [&](std::string_view cause) {
    return fmt::format("no laser power gives the {} path a BER of {:.3g}: {} its eye", path.name, target_ber,
                       cause);
  };
  if (floor == optics::ErrorFloor::crosstalk) return {because("crosstalk closes"), less_crosstalk};
  if (floor == optics::ErrorFloor::intensity_noise) return {because("intensity noise closes"), less_noise};
  return {because("crosstalk and intensity noise close"), less_crosstalk + "; " + less_noise};
}

PathFailure shortfall_failure(const optics::Path& path, double missing_db) {
  // Loss after an amplifier also attenuates its noise, so removing that loss gains less margin.
  return {
      fmt::format("the {} path is {:.2f} dB short", path.name, missing_db),
      fmt::format("take {:.2f} dB of loss out of the {} path{}", rounded_up({missing_db}).value, path.name,
                  path.chain.is_amplified()
                      ? ", before its first amplifier"
                      : ", or add that much gain plus enough to offset the amplifier's noise")};
}

PathFailure overload_failure(const optics::Path& path, const optics::Transceiver& ends,
                             optics::Decibels excess) {
  const optics::Decibels attenuation{rounded_up({excess.value}).value};
  optics::Path attenuated = path;
  attenuated.chain.loss("attenuator", optics::Loss::exactly(attenuation));
  const bool can_attenuate = link_budget(attenuated, ends).margin() >= optics::Decibels{0};
  return {
      fmt::format("the {} path overloads its receiver by {:.2f} dB in the best case", path.name,
                  excess.value),
      can_attenuate
          ? fmt::format("add an attenuator: optics.losses.{}.attenuator={:.2f}", path.name, attenuation.value)
          : fmt::format("use a receiver with a wider dynamic range: the {} path has too little margin to "
                        "lose {:.2f} dB",
                        path.name, attenuation.value)};
}

PathFailure fibre_power_failure(const optics::Path& path, const optics::LinkBudget& budget) {
  return {fmt::format("the {} path has up to {:.2f} dBm in one fibre, {:.2f} dB over optics.max_fibre_dbm",
                      path.name, budget.fibre_power.value, budget.fibre_excess->value),
          fmt::format("lower the laser power by {:.2f} dB{}", rounded_up({budget.fibre_excess->value}).value,
                      path.lanes_per_fibre > 1 ? ", or use fewer optics.lanes" : "")};
}

void warn_about_receiver(const optics::Components& components, scenario::Result& result) {
  constexpr double fast_gbaud = 25;
  constexpr double quiet_pa_per_rthz = 10;
  const optics::Detector& detector = components.transceiver.detector;
  const double noise = std::sqrt(detector.thermal_variance() / detector.bandwidth_hz) * 1e12;
  if (detector.noise_a_per_rthz || components.symbol_rate_gbaud() < fast_gbaud || noise > quiet_pa_per_rthz)
    return;
  result.warn(
      fmt::format("a load of {:g} ohms has {:.1f} pA/rtHz of noise, less than real receivers at {:g} GBd, so "
                  "the sensitivity "
                  "is optimistic; set optics.noise_pa_per_rthz, or choose an optics.preset for this rate",
                  detector.load_ohm, noise, components.symbol_rate_gbaud()));
}

void warn_about_lanes(const optics::Components& components, scenario::Result& result) {
  constexpr double usual_limit_dbm = 21;  // The limit that the dwdm-ring preset assumes.
  const double total_dbm = result.budget->fibre_power_dbm;
  if (components.lanes_per_fibre() > 1 && !components.transceiver.max_fibre_power &&
      total_dbm > usual_limit_dbm) {
    result.warn(
        fmt::format("the lanes put {:.1f} dBm into one fibre, which has no limit; set optics.max_fibre_dbm, "
                    "or lower optics.laser_dbm",
                    total_dbm));
  }
  if (const auto rings = ring_figures(components); rings && rings->max_detuning_ghz > 0) {
    const bool is_too_hot = components.rings.needed_shift_ghz(components.environment).min < 0;
    result.warn(fmt::format("in the worst case a ring is {:.0f} GHz off its channel, because {}",
                            rings->max_detuning_ghz,
                            is_too_hot ? "a heater cannot cool it; raise optics.ring_design_c"
                                       : "its heater is at its limit; raise optics.max_heater_mw"));
  }
}

}  // namespace

std::vector<PathFailure> path_failures(const scenario::FabricDesign& fabric) {
  const optics::Transceiver& ends = fabric.components()->transceiver;
  std::vector<PathFailure> failures;
  for (const optics::Path& path : fabric.paths()) {
    const std::size_t earlier = failures.size();
    const optics::LinkBudget budget = link_budget(path, ends);
    if (!budget.margin()) {
      failures.push_back(error_floor_failure(path, budget.floor, ends.fec.threshold_ber(ends.target_ber)));
    } else if (budget.margin()->value < 0) {
      failures.push_back(shortfall_failure(path, -budget.margin()->value));
    }
    if (budget.overloads) failures.push_back(overload_failure(path, ends, *budget.overload));
    if (budget.exceeds_fibre_power()) failures.push_back(fibre_power_failure(path, budget));
    if (failures.size() > earlier && !path.route.empty() && budget.margin() < optics::Decibels{0})
      failures[earlier].problem += "; the worst is " + path.route;
  }
  return failures;
}

void warn_about_reach(std::optional<double> reach_m, double fibre_m, scenario::Result& result) {
  if (!reach_m || fibre_m <= *reach_m) return;
  result.warn(
      fmt::format("the fibre is longer than optics.reach_m = {:g}, so the penalty does not cover its "
                  "dispersion; add that under optics.penalties",
                  *reach_m));
}

void warn_about_budget(const scenario::FabricDesign& fabric, scenario::Result& result) {
  constexpr double usual_overload_dbm = 3;  // The limit that the presets assume.
  const optics::Components& components = *fabric.components();
  const optics::Detector& detector = components.transceiver.detector;
  const double strongest_dbm = result.budget->strongest_dbm;
  if (!detector.overload && strongest_dbm > usual_overload_dbm) {
    result.warn(
        fmt::format("{:.1f} dBm reaches a detector that has no overload limit, where real receivers overload "
                    "at about {:g} dBm; set optics.overload_dbm, or lower optics.laser_dbm",
                    strongest_dbm, usual_overload_dbm));
  }
  const auto is_amplified = [](const optics::Path& path) { return path.chain.is_amplified(); };
  if (!detector.filter_hz && std::ranges::any_of(fabric.paths(), is_amplified)) {
    result.warn(
        "the margin assumes an optical filter as narrow as the signal, and a real one passes more amplifier "
        "noise; set optics.filter_ghz");
  }
  warn_about_receiver(components, result);
  warn_about_lanes(components, result);
  if (components.forced_ber) {
    result.warn(fmt::format("a run injects bit errors at faults.ber = {:g}, regardless of the budget's BER",
                            *components.forced_ber));
  }
}

}  // namespace lightloom::systems

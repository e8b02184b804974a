#include "lightloom/platforms/systems/expectations.hpp"

#include <array>

namespace lightloom::systems {
namespace {

enum class Needs : std::uint8_t { nothing, slots, optics };

struct Bound {
  scenario::Key key;
  std::string_view field;
  Needs needs;
};

constexpr Bound bound_on(std::string_view field, std::string_view key, Needs needs, std::string_view help,
                         double least = 0) {
  return {{key, scenario::KeyType::number, "", help, least, 1e18}, field, needs};
}

constexpr std::array bounds{
    bound_on("slots", "expect.max_slots", Needs::slots, "The most slots"),
    bound_on("time_ns", "expect.max_time_ns", Needs::nothing, "The most simulated time"),
    bound_on("budget.margin_db", "expect.min_margin_db", Needs::optics, "The worst path's least margin",
             -1000),
    bound_on("budget.ber", "expect.max_ber", Needs::optics, "The worst path's highest bit-error rate"),
    bound_on("energy.pj_per_bit", "expect.max_pj_per_bit", Needs::nothing, "The most energy a delivered bit"),
    bound_on("energy.mean_w", "expect.max_power_w", Needs::nothing,
             "The highest mean power of the whole system"),
    bound_on("energy.laser_w", "expect.max_laser_w", Needs::optics,
             "The lasers' highest peak power at the wall plug"),
};

/// Six digits, unless they would make the figure look like its bound.
std::string distinguishable(double figure, double bound) {
  const std::string rounded = fmt::format("{:.6g}", figure);
  return figure < 1e6 && rounded != fmt::format("{:.6g}", bound) ? rounded : fmt::format("{}", figure);
}

}  // namespace

void Expectation::check(scenario::Result& result) const {
  const std::optional<double> found = to_value(result).number(field);
  if (found && (is_minimum ? *found >= bound : *found <= bound)) return;
  result.fail("expectation-failed", fmt::format("{} = {}, but {} is {}", key, bound, field,
                                                found ? distinguishable(*found, bound) : "undefined"));
}

scenario::KeyGroup expect_keys() {
  scenario::KeyGroup group{"expect", "Bounds that fail the run when broken"};
  for (const Bound& bound : bounds) group.keys.push_back(bound.key);
  return group;
}

std::vector<Expectation> read_expectations(scenario::Scenario& scenario,
                                           const scenario::FabricDesign& fabric) {
  std::vector<Expectation> expectations;
  for (const Bound& bound : bounds) {
    if (bound.needs == Needs::slots && !fabric.is_slotted()) continue;
    if (bound.needs == Needs::optics && fabric.components() == nullptr) continue;
    if (const std::optional<double> limit = scenario.optional_number(bound.key)) {
      expectations.push_back({std::string(bound.key.name), std::string(bound.field), *limit,
                              bound.key.name.starts_with("expect.min_")});
      // A forced rate is the one that the data meets, whatever the budget says.
      if (bound.field == "budget.ber" && fabric.components()->forced_ber) {
        expectations.push_back({std::string(bound.key.name), "scenario.faults.ber", *limit});
      }
    }
  }
  return expectations;
}

}  // namespace lightloom::systems

#include <cmath>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "lightloom/platforms/explore/sweep_run.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget.hpp"
#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {
namespace {

scenario::Settings settings_from(const std::string& assignments) {
  return scenario::Settings::from_arguments(scenario::split(assignments, " "));
}

}  // namespace

scenario::Value checked_run(const scenario::Registry& registry, const std::string& settings) {
  scenario::Value result = explore::simulate_in_child_process(registry, settings_from(settings));
  const std::vector<std::string> failures = result.texts("failures");
  if (!failures.empty()) throw std::runtime_error(fmt::format("{}: {}", settings, failures.front()));
  return result;
}

Measurement simulated(std::string field, std::string settings) {
  return {"simulated",
          [field = std::move(field), settings = std::move(settings)](const scenario::Registry& registry) {
            return checked_run(registry, settings).number(field).value();
          }};
}

Measurement budgeted(std::string field, std::string settings) {
  return {"budget",
          [field = std::move(field), settings = std::move(settings)](const scenario::Registry& registry) {
            return to_value(systems::budget_of(registry, settings_from(settings))).number(field).value();
          }};
}

Measurement calculated(std::function<double()> closed_form) {
  return {"closed form", [take = std::move(closed_form)](const scenario::Registry&) { return take(); }};
}

Measurement planned(std::function<double()> search) {
  return {"search", [take = std::move(search)](const scenario::Registry&) { return take(); }};
}

bool Expected::admits(double measured) const {
  return is_upper_bound ? measured <= value : std::abs(measured - value) <= tolerance;
}

}  // namespace lightloom::validation

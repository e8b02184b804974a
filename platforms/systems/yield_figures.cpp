#include "lightloom/platforms/systems/yield_figures.hpp"

#include <algorithm>
#include <numeric>

#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/systems/budget_figures.hpp"

namespace lightloom::systems {
namespace yield_key {

using scenario::Key;

constexpr Key samples = Key::integer("yield.samples", "auto", 1, 1e7,
                                     "Monte Carlo samples of the tolerances, as with --samples; auto is "
                                     "10000 with expect.min_yield, and otherwise none",
                                     "auto");
constexpr Key system_samples =
    Key::integer("yield.system_samples", "auto", 1, 1e7,
                 "With yield.samples or expect.min_yield: samples of the whole system; auto is yield.samples "
                 "for a small system, and down to 100 for a large one",
                 "auto");
constexpr Key target = Key::number("yield.target", "auto", 0, 1,
                                   "With yield.samples or expect.min_yield: yield for which the laser power "
                                   "is reported; auto is expect.min_yield, or else 0.99",
                                   "auto");

}  // namespace yield_key

namespace {

constexpr std::string_view min_yield_key = "expect.min_yield";

scenario::YieldFigures::Estimate figures_of(const optics::YieldEstimate& estimate) {
  const auto laser = estimate.laser_for_target;
  return {estimate.yield,   estimate.low,
          estimate.high,    laser ? std::optional(rounded_up(*laser).value) : std::nullopt,
          estimate.samples, estimate.over_limit};
}

std::optional<scenario::MarginDistribution> margin_distribution(const std::vector<double>& ascending) {
  constexpr std::size_t bins = 40;
  if (ascending.empty()) return std::nullopt;
  const auto count = static_cast<double>(ascending.size());
  const auto quantile = [&](double share) {
    return ascending[static_cast<std::size_t>(share * (count - 1))];
  };
  scenario::MarginDistribution margin{.mean = std::reduce(ascending.begin(), ascending.end()) / count,
                                      .min = ascending.front(),
                                      .p1 = quantile(0.01),
                                      .p50 = quantile(0.5),
                                      .p99 = quantile(0.99),
                                      .max = ascending.back()};
  const double width = (margin.max - margin.min) / bins;
  margin.histogram.resize(width > 0 ? bins : 1);
  double squares = 0;
  for (const double each : ascending) {
    squares += (each - margin.mean) * (each - margin.mean);
    ++margin.histogram[width > 0 ? std::min(bins - 1, static_cast<std::size_t>((each - margin.min) / width))
                                 : 0];
  }
  margin.sigma = width > 0 ? std::sqrt(squares / count) : 0;
  return margin;
}

void warn_about_yield(scenario::Result& result) {
  const scenario::YieldFigures& yield = *result.yield;
  if (yield.margin_db && yield.tolerances.empty())
    result.warn("no value that affects the margin has a tolerance; give some as {min, typ, max}");
  if (!yield.system.yield) {
    return result.warn(
        fmt::format("the system's yield is not estimated, because it has more than {} transmit lanes; "
                    "use yield.path, or a fabric with fewer transceivers",
                    optics::max_sampled_lanes));
  }
  const std::optional<double> bound = result.scenario.number(min_yield_key);
  if (bound && *yield.system.low < *bound && *bound <= *yield.system.high) {
    result.warn(
        fmt::format("{} = {} lies within the 95% confidence interval of yield.system, so the verdict is "
                    "uncertain; raise yield.system_samples",
                    min_yield_key, *bound));
  }
}

}  // namespace

scenario::KeyGroup yield_keys() {
  return {"yield",
          "Yield of optical fabrics",
          {yield_key::samples, yield_key::system_samples, yield_key::target}};
}

std::string samples_assignment(const std::string& samples) {
  return fmt::format("{}={}", yield_key::samples.name, samples);
}

std::optional<optics::YieldRequest> read_yield_request(scenario::Scenario& scenario,
                                                       const scenario::FabricDesign& fabric) {
  const std::optional<double> min_yield = scenario.resolved().number(min_yield_key);
  if (fabric.components() == nullptr || (!min_yield && !scenario.given(yield_key::samples)))
    return std::nullopt;
  const std::optional<double> samples = scenario.optional_number(yield_key::samples);
  if (!samples && !min_yield) return std::nullopt;

  optics::YieldRequest request;
  if (samples) request.samples = static_cast<std::uint64_t>(*samples);
  if (!scenario.is_unset(yield_key::system_samples))
    request.system_samples = scenario.integer(yield_key::system_samples);
  request.seed = scenario.integer(scenario::seed_key);
  request.target = scenario.optional_number(yield_key::target).value_or(min_yield.value_or(request.target));
  request.ports = fabric.hardware().transmitters;
  request.ports_per_channel = fabric.hardware().ports_per_channel;
  scenario::require_memory(
      static_cast<double>(2 * sizeof(double) * request.samples * (fabric.paths().size() + 1)),
      fmt::format("a yield from {} samples", request.samples));
  return request;
}

void add_yield(const scenario::FabricDesign& fabric, const optics::YieldRequest& request,
               scenario::Result& result) {
  scenario::Phase phase("sampling the tolerances");
  const optics::YieldAnalysis analysis =
      estimate_yield(*fabric.components(), fabric.paths(), request, phase.callback());
  scenario::YieldFigures& yield = result.yield.emplace();
  yield.path_name = analysis.path_name;
  yield.target = request.target;
  yield.path = figures_of(analysis.path);
  yield.margin_db = margin_distribution(analysis.path.margins_db);
  if (!fabric.broken_paths().empty()) {
    yield.system = {.yield = 0, .low = 0, .high = 0};
  } else if (analysis.system) {
    yield.system = figures_of(*analysis.system);
    yield.system_margin_db = margin_distribution(analysis.system->margins_db);
  }
  double variance = 0;
  for (const auto& each : analysis.contributions) variance += each.sigma_db * each.sigma_db;
  for (const auto& [name, sigma_db] : analysis.contributions)
    yield.tolerances.push_back({name, sigma_db, sigma_db * sigma_db / variance});
  warn_about_yield(result);
}

}  // namespace lightloom::systems

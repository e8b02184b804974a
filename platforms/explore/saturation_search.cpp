#include "lightloom/platforms/explore/saturation_search.hpp"

#include <cmath>
#include <optional>

#include "lightloom/platforms/explore/sweep_run.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

constexpr double saturation_precision = 0.01;
constexpr double min_searched_load = 1e-6;

struct LoadTrial {
  double load = 0;
  scenario::Value record;
};

/// Replaces the scenario's load, in either unit. Four digits keep the value easy to retype.
scenario::Settings with_load(scenario::Settings settings, double load) {
  settings.by_key.erase("workload.load_gbps");
  settings.assign(fmt::format("workload.load={:.4g}", load));
  return settings;
}

std::string reason_in(const scenario::Value& record) {
  return scenario::joined(record.texts("failures"), "; ");
}

}  // namespace

void require_steady_traffic(const scenario::Settings& settings) {
  const auto kind = settings.by_key.find("workload.kind");
  if (kind == settings.by_key.end() ||
      scenario::lower_case(scenario::joined(kind->second.items)) != "traffic" ||
      settings.by_key.contains("workload.messages")) {
    scenario::refuse("--saturation needs workload.kind=traffic, without workload.messages");
  }
}

scenario::Value search_saturation(const scenario::Settings& settings,
                                  const std::function<scenario::Value(const scenario::Settings&)>& simulate) {
  require_steady_traffic(settings);
  // The expectations apply only to the final load. A failed one would hide that a trial saturated.
  scenario::Settings unbounded = settings;
  const bool has_bounds = std::erase_if(unbounded.by_key, [](const auto& entry) {
                            return entry.first.starts_with("expect.");
                          }) > 0;

  std::optional<LoadTrial> carried;
  std::optional<LoadTrial> excessive;  // Saturated, or more than the sources can offer.
  std::size_t trials = 0;
  for (std::optional<double> load;
       !carried || !excessive || excessive->load > carried->load * (1 + saturation_precision);) {
    scenario::Value record = simulate(load ? with_load(unbounded, *load) : unbounded);
    ++trials;
    const scenario::Result result = scenario::result_from(record);
    load = result.load ? result.load->requested : load.value_or(0);
    const std::string& status = result.status;
    if (status == sweep_status::invalid && !carried) return record;
    if (!is_passing_status(status) && status != sweep_status::invalid)
      return failure_record(status, fmt::format("at load {:.4g}: {}", *load, reason_in(record)));
    if (*load < min_searched_load) {
      if (!excessive)
        scenario::refuse("--saturation starts from the scenario's load, which must be 1e-6 or more");
      return failure_record(sweep_status::no_saturation, "every load down to 1e-6 saturates it");
    }
    const bool is_carried = status == "ok" || (status == "degraded" && result.backlog->saturated == false);
    (is_carried ? carried : excessive) = {*load, std::move(record)};
    load = !excessive ? *load * 2 : !carried ? *load / 2 : std::sqrt(carried->load * excessive->load);
  }
  if (excessive->record.text("status") == sweep_status::invalid) {
    return failure_record(
        sweep_status::no_saturation,
        fmt::format("the network carries load {:.4g}, and the sources cannot offer more: {}", carried->load,
                    reason_in(excessive->record)));
  }

  scenario::Value record = has_bounds ? simulate(with_load(settings, carried->load)) : carried->record;
  const scenario::Value& limited = excessive->record;
  if (limited.text("bottleneck.kind") == "protocol" && record.text("bottleneck.kind") != "protocol") {
    record.append("warnings", fmt::format("{} sets this saturation load, and the links could carry more",
                                          limited.text("bottleneck.name")));
  }
  return record.set("saturation.load", carried->load)
      .set("saturation.load_gbps", carried->load * carried->record.number("line_rate_gbps").value_or(0))
      .set("saturation.saturated_load", excessive->load)
      .set("saturation.trials", trials)
      .set("saturation.bottleneck", *limited.find("bottleneck"));
}

}  // namespace lightloom::explore

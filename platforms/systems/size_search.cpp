#include "lightloom/platforms/systems/size_search.hpp"

#include <algorithm>

#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::systems {
namespace {

struct SizeTrial {
  std::uint64_t value = 0;
  std::string refusal;  ///< Why this size was rejected, if it was.
  std::string title;
  core::NodeId nodes = 0;
  bool has_margin = false;
  bool overloads = false;
};

SizeTrial try_size(const scenario::Registry& registry, const scenario::FabricKind& kind,
                   scenario::Settings settings, std::uint64_t value) {
  for (const std::string& key : kind.size_keys) settings.by_key[key] = {{std::to_string(value)}};
  scenario::Scenario scenario(std::move(settings));
  try {
    const auto fabric = design_fabric(registry, scenario);
    SizeTrial trial{value, "", fabric->title(), fabric->nodes(), true};
    for (const optics::Path& path : fabric->paths()) {
      const optics::LinkBudget budget = link_budget(path, fabric->components()->transceiver);
      trial.has_margin = trial.has_margin && budget.margin() >= optics::Decibels{0};
      trial.overloads = trial.overloads || budget.overloads || budget.exceeds_fibre_power();
    }
    return trial;
  } catch (const BadInput& refusal) {
    return {value, refusal.what()};
  }
}

/// Returns the largest value from `good` upwards for which `holds` is true, assuming that it stays false once
/// it is false. The search is exponential, because large designs can be slow to check.
template <class Predicate>
std::uint64_t largest_size_where(std::uint64_t good, Predicate holds) {
  constexpr std::uint64_t beyond_any_key = std::uint64_t{1} << 32;
  std::uint64_t bad = good + 1;
  for (; bad < beyond_any_key && holds(bad); bad *= 2) good = bad;
  while (bad - good > 1) {
    const std::uint64_t middle = good + (bad - good) / 2;
    (holds(middle) ? good : bad) = middle;
  }
  return good;
}

}  // namespace

scenario::LargestSize find_largest_size(const scenario::Registry& registry, const scenario::FabricKind& kind,
                                        scenario::Settings settings, const scenario::Value& designed) {
  const scenario::Phase phase("finding the largest size");
  // Failed parts are numbered for one size only, and a laser power of auto would grow with the fabric.
  std::erase_if(settings.by_key, [](const auto& setting) { return setting.first.starts_with("faults."); });
  if (const std::optional<double> laser = designed.number("optics.laser_dbm")) {
    settings.by_key["optics.laser_dbm"] = {{fmt::format("{}", *laser)}};
  }
  double given_size = 0;
  for (const std::string& key : kind.size_keys)
    given_size = std::max(given_size, designed.number(key).value_or(0));
  const auto trial = [&](std::uint64_t value) { return try_size(registry, kind, settings, value); };

  // The search starts from the smallest valid size.
  std::uint64_t value = 1;
  while (static_cast<double>(value) < given_size && !trial(value).refusal.empty()) ++value;
  const auto has_margin = [&](std::uint64_t each) { return trial(each).has_margin; };
  // With amplifiers at a fixed spacing, the margin can fail at one size and recover at the next.
  if (has_margin(static_cast<std::uint64_t>(given_size))) value = static_cast<std::uint64_t>(given_size);
  if (has_margin(value)) value = largest_size_where(value, has_margin);
  std::string limit = trial(value + 1).refusal;
  if (limit.empty()) limit = "the next size has too little margin";

  // Splitting relieves an overload as the fabric grows, but surplus gain makes it worse.
  const auto closes = [&](std::uint64_t each) {
    const SizeTrial tried = trial(each);
    return tried.has_margin && !tried.overloads;
  };
  if (has_margin(value) && !closes(value)) {
    limit = "the next size overloads a receiver or a fibre";
    while (value > 1 && !closes(value)) value /= 2;
    if (closes(value)) value = largest_size_where(value, closes);
  }

  if (!closes(value)) return {kind.size_keys};
  const SizeTrial found = trial(value);
  return {kind.size_keys, value, found.nodes, found.title, limit};
}

}  // namespace lightloom::systems

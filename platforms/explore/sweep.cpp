#include "lightloom/platforms/explore/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

std::map<std::string, std::string> identity_of(const Sweep& sweep) {
  std::map<std::string, std::string> identity = sweep.sources;
  identity["Lightloom's version"] = sweep.version;
  identity["--seeds"] = std::to_string(sweep.seeds);
  if (sweep.budgets_only) identity["--budget"] = "given";
  if (sweep.seeks_saturation) identity["--saturation"] = "given";
  std::string order;
  for (const VariedKey& key : sweep.varied) {
    identity["--vary " + key.name] = scenario::joined(key.values, ",");
    order += (order.empty() ? "" : key.is_paired ? " with " : " by ") + key.name;
  }
  identity["the order of the keys"] = order;
  return identity;
}

}  // namespace

std::size_t Sweep::points() const {
  std::size_t count = 1;
  for (const VariedKey& key : varied) {
    if (!key.is_paired) count = std::min(count * key.values.size(), max_sweep_runs + 1);
  }
  return count;
}

std::size_t Sweep::runs() const {
  return std::min(points() * std::min(seeds, max_sweep_runs + 1), max_sweep_runs + 1);
}

std::vector<std::string> Sweep::values_at(std::size_t point) const {
  std::vector<std::string> values(varied.size());
  for (std::size_t index = varied.size(); index-- > 0;) {
    const VariedKey& key = varied[index];
    values[index] = key.values[point % key.values.size()];
    if (!key.is_paired) point /= key.values.size();
  }
  return values;
}

std::string first_difference(const Sweep& there, const Sweep& here) {
  auto old_identity = identity_of(there);
  auto new_identity = identity_of(here);
  for (const auto& [name, text] : old_identity) new_identity.try_emplace(name, "not given");
  for (const auto& [name, text] : new_identity) {
    const std::string& old_text = old_identity.try_emplace(name, "not given").first->second;
    if (old_text != text)
      return fmt::format("{} is {:.100} in the folder and {:.100} in this command", name, old_text, text);
  }
  return {};
}

scenario::Value number_or_text(const std::string& text) {
  const std::optional<long double> number = scenario::parse_number(text);
  if (!number || std::abs(*number) > 1e300L) return text;
  if (*number == std::floor(*number) && std::abs(*number) <= 9e18L) return static_cast<std::int64_t>(*number);
  return std::strtod(text.c_str(), nullptr);
}

}  // namespace lightloom::explore

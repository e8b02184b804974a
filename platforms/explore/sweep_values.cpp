#include "lightloom/platforms/explore/sweep_values.hpp"

#include <algorithm>
#include <cmath>

#include "lightloom/platforms/scenario/scenario.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

/// Finds the end of the first value. Commas inside a TOML array, table or string do not end it.
std::size_t end_of_first_value(std::string_view list) {
  if (list.find_first_of("[{\"") != 0) return std::min(list.find(','), list.size());
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const char letter = list[at];
    if (letter == '"') quoted = !quoted;
    if (quoted && letter == '\\') ++at;
    if (quoted) continue;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (letter == ',' && depth == 0) return at;
  }
  return list.size();
}

[[noreturn]] void refuse_as_too_large(const std::string& key) {
  scenario::refuse("with {}, the sweep has more than the limit of {} runs (points times seeds); split it",
                   key, max_sweep_runs);
}

/// A range FIRST..LAST, with an optional :STEP or :xFACTOR. It ascends or descends according to its end
/// points.
class ValueRange {
 public:
  ValueRange(const std::string& key, std::string_view text) {
    const std::size_t dots = text.find("..");
    const std::size_t colon = text.find(':');
    std::string_view step = colon == std::string_view::npos ? "1" : scenario::trimmed(text.substr(colon + 1));
    multiplies_ = step.find_first_of("xX*") == 0;
    if (multiplies_) step.remove_prefix(1);
    const auto reject = [&](std::string_view why) { scenario::refuse("{}={}: {}", key, text, why); };
    const auto number = [&](std::string_view part) {
      const std::optional<long double> found = scenario::parse_number(scenario::trimmed(part));
      if (!found || dots > colon || text.find("...") != std::string_view::npos)
        reject("write a range as 1..8, 0.1..0.5:0.1 or 2..256:x2");
      return *found;
    };
    first_ = number(text.substr(0, dots));
    last_ = number(text.substr(dots + 2, colon - dots - 2));
    step_ = number(step);
    if (colon == std::string_view::npos && (first_ != std::floor(first_) || last_ != std::floor(last_)))
      reject("a range of fractions needs a step, as in 0.1..0.5:0.1");
    if (multiplies_ && (step_ <= 1 || first_ * last_ <= 0))
      reject("the factor must be above 1, and the ends must have the same sign");
    if (step_ == 0 || (step_ < 0 && first_ < last_)) reject("the step never reaches the end");
    step_ = std::abs(step_);
  }

  /// The tolerance includes an end point that rounding error would otherwise just miss.
  long double size() const {
    const long double steps =
        multiplies_ ? std::log(last_ / first_) / std::log(step_) : (last_ - first_) / step_;
    return std::floor(std::abs(steps) + 1e-9L) + 1;
  }

  std::string at(std::size_t index) const {
    const bool grows = multiplies_ ? std::abs(last_) > std::abs(first_) : last_ > first_;
    const long double steps = static_cast<long double>(index) * (grows ? 1 : -1);
    const long double value = multiplies_ ? first_ * std::pow(step_, steps) : first_ + steps * step_;
    if (!multiplies_ && index > 0 && std::abs(value) < step_ * 1e-9L) return "0";
    if (value == std::floor(value) && std::abs(value) < 1e19L) return fmt::format("{:.0f}", value);
    return fmt::format("{:.14g}", value);
  }

 private:
  long double first_ = 0;
  long double last_ = 0;
  long double step_ = 1;
  bool multiplies_ = false;
};

void add_values(VariedKey& key, std::string_view item) {
  if (item.empty())
    scenario::refuse("{} has an empty value; write {} to leave the key out of a point", key.name,
                     omitted_value);
  if (!key.is_numeric ||
      (item.find("..") == std::string_view::npos && item.find(':') == std::string_view::npos)) {
    scenario::Settings().assign(fmt::format("{}={}", key.name, item));  // Refuses invalid TOML.
    key.values.emplace_back(item);
    return;
  }
  const ValueRange range(key.name, item);
  if (!(range.size() + static_cast<long double>(key.values.size()) <= max_sweep_runs))
    refuse_as_too_large(key.name);
  const auto size = static_cast<std::size_t>(range.size());
  for (std::size_t index = 0; index < size; ++index) key.values.push_back(range.at(index));
}

bool takes_numbers(const std::string& name, std::span<const scenario::Key> known) {
  if (name == scenario_file_key) return false;
  scenario::Scenario({.by_key = {{name, {}}}}).refuse_unknown(known);
  return std::ranges::any_of(known, [&name](const scenario::Key& key) {
    using enum scenario::KeyType;
    return key.covers(name) && (key.type == integer || key.type == number || key.type == tolerance);
  });
}

}  // namespace

void add_varied_key(Sweep& sweep, std::string_view assignment, bool is_paired,
                    std::span<const scenario::Key> known) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) scenario::refuse("\"{}\" is not of the form key=a,b,c", assignment);
  const std::string given_name = scenario::lower_case(scenario::trimmed(assignment.substr(0, equals)));
  VariedKey key{.name = scenario::declared_key_name(given_name, known), .is_paired = is_paired};
  key.is_numeric = takes_numbers(key.name, known);
  if (std::ranges::count(sweep.varied, key.name, &VariedKey::name) > 0)
    scenario::refuse("{} is varied twice", key.name);

  for (std::string_view rest = assignment.substr(equals); !rest.empty();) {
    rest = scenario::trimmed(rest.substr(1));
    const std::size_t end = end_of_first_value(rest);
    add_values(key, scenario::trimmed(rest.substr(0, end)));
    rest.remove_prefix(end);
  }

  if (is_paired && sweep.varied.empty())
    scenario::refuse("--with {} needs a --vary before it, to pair it with", key.name);
  if (is_paired && key.values.size() != sweep.varied.back().values.size()) {
    scenario::refuse("{} has {} values, but {}, which it is paired with, has {}", key.name, key.values.size(),
                     sweep.varied.back().name, sweep.varied.back().values.size());
  }
  sweep.varied.push_back(std::move(key));
  if (sweep.runs() > max_sweep_runs) refuse_as_too_large(sweep.varied.back().name);
}

}  // namespace lightloom::explore

#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lightloom/models/optics/units.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/key.hpp"
#include "lightloom/platforms/scenario/result.hpp"
#include "lightloom/platforms/scenario/settings.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::scenario {

struct Registry;

/// Gives typed access to settings through their keys. Each read checks the value and records it. Read a key
/// only where it has an effect, because a key that the user gave but nothing read is refused.
class Scenario {
 public:
  explicit Scenario(Settings settings) : settings_(std::move(settings)), inputs_(settings_.files) {}

  /// Call this before reading keys, so that each is found in its British or its American spelling.
  void use_declared_spellings(std::span<const Key> known) { settings_.use_declared_spellings(known); }

  /// The registry that the scenario is read against, for a design that looks a part up by name. It may be
  /// null.
  const Registry* registry = nullptr;

  bool given(const Key& key) const { return settings_.by_key.contains(key.name); }
  /// Whether the user, a preset or the fabric has chosen a value, rather than left the declared default.
  bool is_set(const Key& key) const;
  /// The names that the user or a preset gave under a key that ends in ".*".
  std::vector<std::string> given_under(const Key& key) const;
  /// Replaces a key's declared default, as a preset does.
  void set_default(const Key& key, std::string text) {
    defaults_[std::string(key.name)] = {{std::move(text)}, {}, {}};
  }
  void set_defaults(const Settings& defaults);

  std::uint64_t integer(const Key& key);
  /// For a key whose range fits 32 bits.
  std::uint32_t count(const Key& key) { return static_cast<std::uint32_t>(integer(key)); }
  double number(const Key& key);
  optics::Range<double> tolerance(const Key& key);
  bool flag(const Key& key);
  std::string choice(const Key& key);
  /// A choice among values that are known only at run time.
  std::string choice(const Key& key, std::span<const std::string> values);
  /// A choice among registered items, by their `name`.
  template <class Item>
  const Item& choose(const Key& key, const std::vector<Item>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    return *std::ranges::find(items, choice(key, names), &Item::name);
  }
  /// A list in which every item must be one of `values`.
  std::vector<std::string> choices(const Key& key, std::span<const std::string> values);
  std::string text(const Key& key);
  std::vector<std::string> list(const Key& key);

  /// Whether a numeric key has no value, or one of its words ("auto", "none") in place of a number.
  bool is_unset(const Key& key);
  std::optional<double> optional_number(const Key& key);
  std::optional<std::filesystem::path> input_file(const Key& key);
  std::optional<std::filesystem::path> output_file(const Key& key);
  /// Resolves a path within the key's value against the scenario file's folder, and records it as an input.
  std::filesystem::path input_named_in(const Key& key, const std::string& path);
  /// Records a file that the run reads although no key names it, so that no output overwrites it.
  void add_input(std::filesystem::path file) { inputs_.push_back(std::move(file)); }

  /// Records the value that the run uses for a key, such as the result of "auto".
  void resolve(const Key& key, Value value) { resolved_.set(key.name, std::move(value)); }
  /// Adds a line to the run's summary that says how its input was interpreted.
  void remark(std::string topic, std::string text) {
    remarks_.push_back({std::move(topic), std::move(text)});
  }
  /// Refuses the key's value, saying where it was given and `why`.
  [[noreturn]] void reject(const Key& key, const std::string& why) const;

  /// Refuses a key that is not among `known`, and suggests the nearest.
  void refuse_unknown(std::span<const Key> known) const;
  /// Refuses a key that was given but never read. The message says that the key "is not used by `user`".
  void refuse_unused(std::string_view user) const;
  std::vector<std::string> unused() const;
  /// Says that a key has no effect. If its help begins "With CONDITION:", this names that condition.
  std::string why_unused(const std::string& name, std::string_view user) const;

  const std::vector<Result::Remark>& remarks() const { return remarks_; }
  const Value& resolved() const { return resolved_; }
  const std::vector<std::filesystem::path>& inputs() const { return inputs_; }

 private:
  Setting setting_of(const Key& key) const;
  std::vector<std::string> read(const Key& key);
  std::string read_one(const Key& key);
  std::string chosen(const Key& key, const std::string& text, std::span<const std::string> values) const;
  long double in_range(const Key& key, const std::string& text) const;
  std::string prefix(std::string_view name) const;

  Settings settings_;
  std::map<std::string, Setting, std::less<>> defaults_;
  std::set<std::string, std::less<>> used_;
  Value resolved_;
  std::vector<Result::Remark> remarks_;
  std::vector<std::filesystem::path> inputs_;
};

}  // namespace lightloom::scenario

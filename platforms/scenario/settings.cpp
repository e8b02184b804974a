#include "lightloom/platforms/scenario/settings.hpp"

#include <algorithm>
#include <utility>

#include <toml++/toml.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

constexpr std::size_t max_key_length = 200;
constexpr std::size_t max_keys = 2000;

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
toml::table parse_toml(std::string_view text, std::string_view source) {
  constexpr std::ptrdiff_t max_dots = 10'000;
  if (std::ranges::count(text, '.') > max_dots)
    refuse("{} has more than the limit of {} dots in a scenario", source, max_dots);
  return toml::parse(text);
}

/// Turns a TOML tree into settings with dotted keys.
class Flattener {
 public:
  explicit Flattener(std::filesystem::path file = {}) : file_(std::move(file)) {}

  std::map<std::string, Setting, std::less<>> found;

  void add(const std::string& key, const toml::node& node) {
    if (key.size() > max_key_length)
      refuse("{}{:.40}... is longer than a key's limit of {} characters", prefix(node), key, max_key_length);
    if (found.size() == max_keys)
      refuse("{}there are more than the limit of {} keys", prefix(node), max_keys);
    const toml::table* table = node.as_table();
    if (table != nullptr && !is_tolerance(*table)) {
      for (const auto& [name, child] : *table)
        add((key.empty() ? "" : key + ".") + lower_case(name.str()), child);
      return;
    }
    Setting setting{{}, place_of(node), file_.parent_path()};
    if (table != nullptr) {
      for (const char* bound : {"min", "typ", "max"})
        setting.items.push_back(scalar(key, bound_of(key, *table, bound)));
    } else if (const toml::array* array = node.as_array()) {
      for (const toml::node& item : *array) setting.items.push_back(scalar(key, item));
    } else {
      setting.items.push_back(scalar(key, node));
    }
    if (!found.emplace(key, std::move(setting)).second) refuse("{}{} is given twice", prefix(node), key);
  }

 private:
  static bool is_tolerance(const toml::table& table) {
    return std::any_of(table.begin(), table.end(), [](const auto& entry) {
      const std::string name = lower_case(entry.first.str());
      return name == "min" || name == "typ" || name == "max";
    });
  }

  const toml::node& bound_of(const std::string& key, const toml::table& table, std::string_view bound) const {
    for (const auto& [name, child] : table) {
      if (table.size() == 3 && lower_case(name.str()) == bound) return child;
    }
    refuse("{}{} needs exactly min, typ and max", prefix(table), key);
  }

  std::string scalar(const std::string& key, const toml::node& node) const {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    refuse("{}{} must contain numbers, text, or true or false", prefix(node), key);
  }

  std::string place_of(const toml::node& node) const {
    return file_.empty() ? "" : fmt::format("{}:{}", file_.string(), node.source().begin.line);
  }
  std::string prefix(const toml::node& node) const { return file_.empty() ? "" : place_of(node) + ": "; }

  std::filesystem::path file_;
};

}  // namespace

void Settings::load(const std::filesystem::path& toml_file) {
  Flattener flattener(toml_file);
  try {
    flattener.add("", parse_toml(read_text_file(toml_file), toml_file.string()));
  } catch (const toml::parse_error& error) {
    refuse("{}:{}: {}", toml_file.string(), error.source().begin.line, error.description());
  }
  flattener.found.merge(by_key);
  by_key = std::move(flattener.found);
  files.push_back(toml_file);
}

void Settings::assign(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) refuse("\"{}\" is not of the form key=value", assignment);
  const std::string key = lower_case(trimmed(assignment.substr(0, equals)));
  std::string value(trimmed(assignment.substr(equals + 1)));
  if (key.size() > max_key_length)
    refuse("{:.40}... is longer than a key's limit of {} characters", key, max_key_length);
  if (value.find_first_of("[{\"") != 0) {
    by_key[key] = {{value}};
    return;
  }
  if (value.starts_with('{') && value.ends_with('}') && value.find('=') == std::string::npos) {
    value = "[" + value.substr(1, value.size() - 2) + "]";
  }
  Flattener flattener;
  try {
    flattener.add(key, *parse_toml("value = " + value, key).get("value"));
  } catch (const toml::parse_error& error) {
    refuse("{}: {}", assignment, error.description());
  }
  flattener.found.merge(by_key);
  by_key = std::move(flattener.found);
}

void Settings::use_declared_spellings(std::span<const Key> known) {
  std::map<std::string, Setting, std::less<>> renamed;
  std::map<std::string, std::string> given_names;
  for (const auto& [given_name, setting] : by_key) {
    const std::string name = declared_key_name(given_name, known);
    const auto [entry, is_new] = renamed.try_emplace(name, setting);
    const std::string& other_name = given_names.try_emplace(name, given_name).first->second;
    if (is_new) continue;
    if (setting.place.empty() == entry->second.place.empty()) {
      const auto located = [](const std::string& key, const Setting& each) {
        return each.place.empty() ? key : fmt::format("{} ({})", key, each.place);
      };
      refuse("{} and {} are two spellings of one key; give only one", located(other_name, entry->second),
             located(given_name, setting));
    }
    if (setting.place.empty()) entry->second = setting;
  }
  by_key = std::move(renamed);
}

Settings Settings::from_arguments(std::span<const std::string> arguments) {
  Settings settings;
  for (const std::string& argument : arguments) {
    if (is_assignment(argument)) continue;
    if (!settings.files.empty()) {
      refuse("\"{}\" is a second scenario file; give one file, and key=value with no spaces", argument);
    }
    settings.load(argument);
  }
  for (const std::string& argument : arguments) {
    if (is_assignment(argument)) settings.assign(argument);
  }
  return settings;
}

bool is_assignment(std::string_view argument) {
  const std::size_t equals = argument.find('=');
  return equals != std::string_view::npos && equals < argument.find('/');
}

}  // namespace lightloom::scenario

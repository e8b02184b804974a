#include <algorithm>

#include <fmt/core.h>

#include "lightloom/platforms/report/html/page_data.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/text.hpp"

// This file writes TOML itself, because toml++ would sort the keys and write 0.3 as 0.29999999999999999. JSON
// scalars are valid TOML.
namespace lightloom::report {
namespace {

std::string toml_scalar(const scenario::Value& value) {
  return std::string(scenario::trimmed(to_json(value)));
}

std::string toml_key(const std::string& name) {
  const bool bare =
      !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
  return bare ? name : toml_scalar(name);
}

std::string toml_value(const scenario::Value& value) {
  std::vector<std::string> parts;
  if (const auto* list = std::get_if<scenario::Value::List>(&value.content())) {
    std::ranges::transform(*list, std::back_inserter(parts), toml_value);
    return fmt::format("[{}]", scenario::joined(parts));
  }
  if (const auto* record = std::get_if<scenario::Value::Record>(&value.content())) {
    for (const auto& [name, field] : *record) parts.push_back(toml_key(name) + " = " + toml_value(field));
    return fmt::format("{{ {} }}", scenario::joined(parts));
  }
  return toml_scalar(value);
}

/// Returns null for a scalar, a list or a tolerance, each of which is written on one line.
const scenario::Value::Record* as_section(const scenario::Value& value) {
  return value.find("typ") == nullptr ? std::get_if<scenario::Value::Record>(&value.content()) : nullptr;
}

void add_section(const std::string& title, const scenario::Value::Record& keys, std::string& text) {
  if (!title.empty()) text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", title);
  for (const auto& [name, value] : keys) {
    if (as_section(value) == nullptr) text += fmt::format("{} = {}\n", toml_key(name), toml_value(value));
  }
  for (const auto& [name, value] : keys) {
    if (const auto* inner = as_section(value))
      add_section((title.empty() ? "" : title + ".") + toml_key(name), *inner, text);
  }
}

}  // namespace

std::string scenario_file(const scenario::Value& keys) {
  std::string text;
  if (const auto* top = as_section(keys)) add_section("", *top, text);
  return text;
}

}  // namespace lightloom::report

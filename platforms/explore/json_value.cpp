#include "lightloom/platforms/explore/json_value.hpp"

#include <nlohmann/json.hpp>

namespace lightloom::explore {
namespace {

/// Deeper than any result, and shallow enough for the stack.
constexpr int deepest_json = 32;

scenario::Value value_of_json(const nlohmann::ordered_json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) {
    scenario::Value::List list;
    for (const nlohmann::ordered_json& item : json) list.push_back(value_of_json(item));
    return list;
  }
  scenario::Value record;
  if (!json.is_object()) return record;
  for (const auto& field : json.items()) {
    if (field.key().find('.') == std::string::npos) record.set(field.key(), value_of_json(field.value()));
  }
  return record;
}

}  // namespace

scenario::Value from_json(std::string_view text) {
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*parsed*/) { return depth < deepest_json; };
  return value_of_json(nlohmann::ordered_json::parse(text, is_shallow, false));
}

}  // namespace lightloom::explore

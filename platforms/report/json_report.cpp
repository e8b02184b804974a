#include "lightloom/platforms/report/json_report.hpp"

#include <nlohmann/json.hpp>

namespace lightloom::report {
namespace {

using Json = nlohmann::ordered_json;

struct JsonOf {
  Json operator()(std::monostate /*nothing*/) const { return nullptr; }
  Json operator()(const auto& scalar) const { return scalar; }

  Json operator()(const scenario::Value::List& list) const {
    Json array = Json::array();
    for (const scenario::Value& item : list) array.push_back(std::visit(*this, item.content()));
    return array;
  }

  Json operator()(const scenario::Value::Record& record) const {
    Json object = Json::object();
    for (const auto& [name, value] : record) object[name] = std::visit(*this, value.content());
    return object;
  }
};

/// This limit exceeds the depth of any result, and prevents a stack overflow.
constexpr int max_json_depth = 32;

scenario::Value value_of_json(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) {
    scenario::Value::List list;
    for (const Json& item : json) list.push_back(value_of_json(item));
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

std::string to_json(const scenario::Value& value) {
  return std::visit(JsonOf(), value.content()).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_json(const scenario::Result& result) {
  return to_json(to_value(result).set("failures",
                                      scenario::Value::List(result.failures.begin(), result.failures.end())));
}

scenario::Value from_json(std::string_view text) {
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*parsed*/) { return depth < max_json_depth; };
  return value_of_json(Json::parse(text, is_shallow, false));
}

}  // namespace lightloom::report

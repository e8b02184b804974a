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

}  // namespace

std::string to_json(const scenario::Value& value) {
  return std::visit(JsonOf(), value.content()).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_json(const scenario::Result& result) {
  return to_json(to_value(result).set("failures",
                                      scenario::Value::List(result.failures.begin(), result.failures.end())));
}

}  // namespace lightloom::report

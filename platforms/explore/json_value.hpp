#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::explore {

/// The reverse of report::to_json. Text that is not JSON gives the empty value.
scenario::Value from_json(std::string_view text);

/// Empty unless the field is there and is a list.
const scenario::Value::List& list_at(const scenario::Value& record, std::string_view path);
/// The items of that list which are text.
std::vector<std::string> texts_at(const scenario::Value& record, std::string_view path);

/// The value if it is a `Scalar`, and otherwise that type's zero.
template <class Scalar>
Scalar scalar_in(const scenario::Value* value) {
  const Scalar* scalar = value != nullptr ? std::get_if<Scalar>(&value->content()) : nullptr;
  return scalar != nullptr ? *scalar : Scalar();
}

}  // namespace lightloom::explore

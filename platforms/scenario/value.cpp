#include "lightloom/platforms/scenario/value.hpp"

#include <algorithm>

namespace lightloom::scenario {

namespace {

template <class Type>
const Type& content_or_empty(const Value* value) {
  static const Type empty{};
  const Type* content = value != nullptr ? std::get_if<Type>(&value->content()) : nullptr;
  return content != nullptr ? *content : empty;
}

}  // namespace

// These are defined out of line, because a recursive variant is slow to compile in every file that uses it.
Value::Value() = default;
Value::Value(Content content) : content_(std::move(content)) {}
Value::Value(bool flag) : content_(flag) {}
Value::Value(double number) : content_(number) {}
Value::Value(std::string text) : content_(std::move(text)) {}
Value::Value(std::string_view text) : content_(std::string(text)) {}
Value::Value(const char* text) : content_(std::string(text)) {}
Value::Value(List list) : content_(std::move(list)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value& Value::set(std::string_view path, Value value) {
  if (!std::holds_alternative<Record>(content_)) content_ = Record();
  auto& fields = std::get<Record>(content_);
  const std::string_view head = path.substr(0, path.find('.'));
  auto field = std::ranges::find(fields, head, &Field::name);
  if (field == fields.end()) field = fields.insert(field, {std::string(head), {}});
  if (head.size() == path.size()) {
    field->value = std::move(value);
  } else {
    field->value.set(path.substr(head.size() + 1), std::move(value));
  }
  return *this;
}

Value& Value::append(std::string_view path, Value item) {
  List items = list(path);
  items.push_back(std::move(item));
  return set(path, std::move(items));
}

Value& Value::merge_changes(const Value& before, const Value& after) {
  for (const auto& [name, value] : after.record()) {
    const Value* old = before.find(name);
    if (old != nullptr && *old == value) continue;
    if (value.record().empty()) {
      set(name, value);
      continue;
    }
    const Value* present = find(name);
    Value merged = present != nullptr ? *present : Value();
    set(name, merged.merge_changes(old != nullptr ? *old : Value(), value));
  }
  return *this;
}

bool Value::operator==(const Value& other) const { return content_ == other.content_; }

const Value* Value::find(std::string_view path) const {
  if (path.empty()) return this;
  const auto* fields = std::get_if<Record>(&content_);
  if (fields == nullptr) return nullptr;
  const std::string_view head = path.substr(0, path.find('.'));
  const auto field = std::ranges::find(*fields, head, &Field::name);
  if (field == fields->end()) return nullptr;
  return head.size() == path.size() ? &field->value : field->value.find(path.substr(head.size() + 1));
}

std::optional<double> Value::number(std::string_view path) const {
  const Value* field = find(path);
  if (field == nullptr) return std::nullopt;
  if (const auto* integer = std::get_if<std::int64_t>(&field->content_)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&field->content_)) return *real;
  return std::nullopt;
}

std::int64_t Value::integer(std::string_view path) const {
  return content_or_empty<std::int64_t>(find(path));
}
std::string Value::text(std::string_view path) const { return content_or_empty<std::string>(find(path)); }
bool Value::flag(std::string_view path) const { return content_or_empty<bool>(find(path)); }
const Value::List& Value::list(std::string_view path) const { return content_or_empty<List>(find(path)); }
const Value::Record& Value::record(std::string_view path) const {
  return content_or_empty<Record>(find(path));
}

std::vector<std::string> Value::texts(std::string_view path) const {
  std::vector<std::string> all;
  for (const Value& item : list(path)) {
    if (const auto* text = std::get_if<std::string>(&item.content_)) all.push_back(*text);
  }
  return all;
}

}  // namespace lightloom::scenario

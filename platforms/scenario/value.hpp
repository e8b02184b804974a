#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace lightloom::scenario {

/// A tree of results: nothing, a scalar, a list, or a record whose fields keep their order.
class Value {
 public:
  struct Field;
  using List = std::vector<Value>;
  using Record = std::vector<Field>;
  using Content = std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Record>;

  Value();
  Value(bool flag);
  template <std::integral Integer>
  Value(Integer integer) : Value(Content(static_cast<std::int64_t>(integer))) {}
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List list);
  template <class T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  /// Sets the field with a dotted name, making the records on the way.
  Value& set(std::string_view path, Value value);
  /// Adds an item to the list with a dotted name, making the list if there is none.
  Value& append(std::string_view path, Value item);
  /// Sets each field that `after` has, and that `before` lacks or has with another value.
  Value& merge_changes(const Value& before, const Value& after);

  /// Null if there is no such field. An empty name, here and below, stands for this value itself.
  const Value* find(std::string_view path) const;

  // Each of these gives an empty value, 0 or false if the field is missing or has another type.
  std::optional<double> number(std::string_view path = "") const;
  std::int64_t integer(std::string_view path = "") const;
  std::string text(std::string_view path = "") const;
  bool flag(std::string_view path = "") const;
  const List& list(std::string_view path = "") const;
  const Record& record(std::string_view path = "") const;
  /// The items of a list that are text.
  std::vector<std::string> texts(std::string_view path = "") const;

  bool operator==(const Value& other) const;
  const Content& content() const { return content_; }

 private:
  explicit Value(Content content);

  Content content_;
};

struct Value::Field {
  std::string name;
  Value value;

  bool operator==(const Field& other) const { return name == other.name && value == other.value; }
};

}  // namespace lightloom::scenario
